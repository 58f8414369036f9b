import * as fs from 'node:fs'
import { homedir } from 'node:os'
import type { EngineClient } from '@shared/client'
import { ownCopy } from '../cli/own-copy'
import { replaceFile } from '../store/files'
import { installCommand } from './cli-install-plan'
import type { Entry } from './cli-install-plan'

const LARGEST_SCRIPT_BYTES = 16_384

function inspect(path: string): Entry | undefined {
  let entry: Entry | undefined
  try {
    entry = { text: '', linkTo: fs.lstatSync(path).isSymbolicLink() ? fs.readlinkSync(path) : undefined }
    if (entry.linkTo) entry.linkTo = fs.realpathSync(path)
    const stats = fs.statSync(path)
    if (stats.isFile() && stats.size <= LARGEST_SCRIPT_BYTES) entry.text = fs.readFileSync(path, 'utf8')
  } catch {
    // A dangling link or an unreadable file still holds the name.
  }
  return entry
}

function isWritable(folder: string): boolean {
  try {
    fs.accessSync(folder, fs.constants.W_OK)
    return true
  } catch {
    return false
  }
}

/** The engine knows the PATH of the user's shell, which an app opened from the desktop lacks. */
async function terminalPath(client: EngineClient): Promise<string> {
  const own = process.env.PATH ?? ''
  if (process.platform === 'win32') return own
  return client.call('command.exec', { command: ['printenv', 'PATH'], cwd: homedir(), timeoutMs: 5000 }).then(
    ({ stdout }) => stdout.trimEnd() || own,
    () => own,
  )
}

/** Installs the `muster` command for this user, and returns a sentence for them. */
export async function installCli(client: EngineClient): Promise<string> {
  return installCommand({
    platform: process.platform,
    home: homedir(),
    localAppData: process.env.LOCALAPPDATA,
    path: await terminalPath(client),
    execPath: process.execPath,
    copy: ownCopy(),
    inspect,
    isWritable,
    writeExecutable(path, content) {
      replaceFile(path, content)
      fs.chmodSync(path, 0o755)
    },
  })
}
