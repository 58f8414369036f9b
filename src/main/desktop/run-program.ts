import { homedir } from 'node:os'
import type { EngineClient } from '@shared/client'
import { oneLine } from '@shared/text'

const TIMEOUT_MS = 3000

/** Resolves to what the program printed, and rejects if it is absent or fails. */
export type RunProgram = (command: string[]) => Promise<string>

/** The engine supervises these programs like any other, and gives them the user's environment. */
export const runThrough =
  (client: EngineClient): RunProgram =>
  async (command) => {
    const { exitCode, stdout, stderr } = await client.call('command.exec', {
      command,
      cwd: homedir(),
      timeoutMs: TIMEOUT_MS,
    })
    if (exitCode !== 0) throw new Error(`${command[0]} failed. ${oneLine(stderr, 200)}`)
    return stdout
  }
