import { once } from 'node:events'
import { connect } from 'node:net'
import type { Socket } from 'node:net'
import type { Readable, Writable } from 'node:stream'
import { EngineClient } from '@shared/client'
import { codeOf } from '@shared/errors'
import { LIMITS } from '@shared/limits'
import { LineSplitter } from '../../processes/lines'
import { readEndpoint } from '../engine/endpoint'
import { writeCall } from './line-transport'

type Fields = Record<string, unknown>

function withBytes(message: { method?: string; params?: Fields }): object {
  const { method, params } = message
  if (!params || !method?.startsWith('terminal.')) return message
  for (const key of ['data', 'snapshot'])
    if (typeof params[key] === 'string') params[key] = Buffer.from(params[key], 'base64')
  return message
}

/** Reads what an engine sends. Anything that is no message ends the stream. */
export function readMessages(input: Readable, receive: (message: object) => void): void {
  const lines = new LineSplitter(LIMITS.messageBytes, (line) => {
    let message: object
    try {
      message = withBytes(JSON.parse(line) as object)
    } catch {
      return void input.destroy()
    }
    if (typeof message === 'object') receive(message)
  })
  input.on('data', (chunk: Buffer) => lines.push(chunk))
}

/** A client of an engine at the other end of two streams. */
export function clientOverLines(input: Readable, output: Writable): EngineClient {
  const client: EngineClient = new EngineClient((message) =>
    writeCall(output, message, (answer) => client.receive(answer)),
  )
  readMessages(input, (message) => client.receive(message))
  for (const ending of ['end', 'close']) input.on(ending, () => client.close())
  for (const stream of [input, output]) stream.on('error', () => client.close())
  return client
}

/** A socket to the data folder's engine, or nothing if none is running. */
export async function openEngineSocket(home: string): Promise<Socket | undefined> {
  const address = readEndpoint(home)
  if (!address) return undefined
  const socket = connect(address)
  try {
    await once(socket, 'connect')
    return socket
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ECONNREFUSED') return undefined
    throw error
  }
}

export async function hasEngine(home: string): Promise<boolean> {
  const socket = await openEngineSocket(home).catch(() => undefined)
  socket?.destroy()
  return socket !== undefined
}
