import { createInterface } from 'node:readline/promises'
import { CliError } from './exit'
import { printable } from './output'
import type { Output } from './output'

/** Whether a person is there to read a question and answer it. */
export const canAsk = ({ json }: Output): boolean => !json && process.stdin.isTTY && process.stderr.isTTY

/** Only a typed yes is one. Ctrl-C and Ctrl-D call the whole command off. */
export async function askYesOrNo(explanation: string, question: string): Promise<boolean> {
  console.error(printable(explanation))
  const terminal = createInterface({ input: process.stdin, output: process.stderr })
  const closed = new Promise<undefined>((resolve) => terminal.once('close', () => resolve(undefined)))
  const answer = await Promise.race([terminal.question(`${question} [y/N] `).catch(() => undefined), closed])
  terminal.close()
  if (answer === undefined) throw new CliError('notConfirmed', 'Nothing was changed.')
  return /^y(es)?$/i.test(answer.trim())
}
