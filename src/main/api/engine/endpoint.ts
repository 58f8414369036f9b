import { randomBytes } from 'node:crypto'
import { join } from 'node:path'
import { z } from 'zod'
import { readJson } from '../../store/files'

/** macOS allows a socket's path 104 bytes, and Linux 108. */
const LONGEST_SOCKET_PATH = 100

export const endpointFile = (home: string): string => join(home, 'run', 'endpoint.json')

/** Where the data folder's engine listens, or last listened. */
export function readEndpoint(home: string): string | undefined {
  return z.object({ address: z.string() }).safeParse(readJson(endpointFile(home))).data?.address
}

/** A pipe's name is random so that nobody can take it first. `privateFolder` is made only for a path that is too long. */
export function chooseAddress(home: string, platform: NodeJS.Platform, privateFolder: () => string): string {
  if (platform === 'win32') return `\\\\.\\pipe\\muster-${randomBytes(16).toString('hex')}`
  const usual = join(home, 'run', 'engine.sock')
  return Buffer.byteLength(usual) <= LONGEST_SOCKET_PATH ? usual : join(privateFolder(), 'engine.sock')
}
