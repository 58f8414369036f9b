import { stripVTControlCharacters } from 'node:util'
import { KiB } from '@shared/limits'
import type { EnvironmentChanges } from '../../processes/environment'
import type { TaskContext } from '../context'
import { shellScript } from '../setup/shell-script'

const TIMEOUT_MINUTES = 60
const KEPT_OUTPUT = 8 * KiB

export const endOfOutput = (text: string): string =>
  stripVTControlCharacters(text.slice(-KEPT_OUTPUT))
    .replace(/\r\n?/g, '\n')
    .replace(/[^\P{Cc}\n\t]/gu, '')
    .trim()

/** Runs `muster.json` commands to their end, and keeps the last of what they print. Nothing that they start is left. */
export async function runCommands(
  { processes, sandboxes }: Pick<TaskContext, 'processes' | 'sandboxes'>,
  commands: string[],
  place: { cwd: string; env: EnvironmentChanges; owner: string; signal?: AbortSignal },
): Promise<{ passed: boolean; output: string }> {
  let tail = Buffer.alloc(0)
  const { code, ended } = await processes.run({
    ...place,
    ...(await sandboxes.around({ ...place, command: shellScript(commands, process.platform) })),
    label: 'check',
    timeoutMs: TIMEOUT_MINUTES * 60_000,
    maxBytes: 0,
    onOutput: (chunk) => (tail = Buffer.concat([tail, chunk]).subarray(-KEPT_OUTPUT)),
  })
  const output = endOfOutput(tail.toString())
  return {
    passed: ended === 'exit' && code === 0,
    output:
      ended === 'timeout' ? `${output}\n\nIt did not finish within ${TIMEOUT_MINUTES} minutes.` : output,
  }
}
