import { Argument } from 'commander'
import type { Command } from 'commander'
import { oneLine } from '@shared/text'
import { EXIT } from '../exit'
import { bashReplies, splitUnfinished } from './bash-words'
import { whatFollows } from './candidates'
import type { Candidate } from './candidates'
import { SCRIPTS, WANTS_FILE, WANTS_FOLDER } from './scripts'
import type { Shell } from './scripts'
import { valuesFor } from './values'

/** An engine that hangs must not hang the user's shell. */
const PATIENCE_MS = 3000
const DESCRIPTION_LENGTH = 80

function asLine(shell: Shell, { value, description = '' }: Candidate): string {
  const fields = [value, oneLine(description, DESCRIPTION_LENGTH)]
  // PowerShell decodes a program's output with the console's code page.
  return (
    shell === 'powershell' ? fields.map((field) => encodeURIComponent(field.toWellFormed())) : fields
  ).join('\t')
}

/** The typed words come in the environment, where no shell or batch file reads them a second time. */
async function complete(program: Command, shell: Shell): Promise<void> {
  setTimeout(() => process.exit(EXIT.timeout), PATIENCE_MS).unref()
  const { MUSTER_LINE: line = '', MUSTER_WORD: replaced = '' } = process.env
  const words = shell === 'bash' ? splitUnfinished(line).words : line.split('\t')
  const next = whatFollows(program, words.slice(1, -1), words.at(-1) ?? '')
  if (!Array.isArray(next) && next.name === '--project') process.exitCode = WANTS_FOLDER
  if (!Array.isArray(next) && next.name === '--from') process.exitCode = WANTS_FILE
  const candidates = Array.isArray(next) ? next : await valuesFor(next)
  const values = candidates.map(({ value }) => value)
  const lines =
    shell === 'bash' ? bashReplies(line, replaced, values) : candidates.map((one) => asLine(shell, one))
  process.stdout.write(lines.map((reply) => `${reply}\n`).join(''))
}

export function addCompletionCommands(program: Command): void {
  const shellArgument = (): Argument => new Argument('<shell>').choices(Object.keys(SCRIPTS))
  program
    .command('completions')
    .description('print a script that makes a shell complete commands, flags and tasks')
    .addArgument(shellArgument())
    .action((shell: Shell) => void process.stdout.write(SCRIPTS[shell]))
  program
    .command('__complete', { hidden: true })
    .addArgument(shellArgument())
    .action((shell: Shell) => complete(program, shell))
}
