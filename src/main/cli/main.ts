#!/usr/bin/env node
import { Command, CommanderError } from 'commander'
import { codeOf, detailsOf, furtherOutput, messageOf } from '@shared/errors'
import { sessionLink, taskLink } from '@shared/links'
import { version } from '../../../package.json'
import { addBacklogCommands } from './backlog-commands'
import { addCompletionCommands } from './completions/commands'
import { examine, formatChecks } from './doctor-report'
import type { Check } from './doctor-report'
import { withEngine } from './engine-client'
import { addEngineCommands } from './engine-commands'
import { CliError, EXIT, EXIT_HELP, exitCodeOf } from './exit'
import { listEverything, lookUp } from './lookup'
import { openApp } from './open-app'
import { printJson, printable, warn, withOutput } from './output'
import { addReportCommands } from './report-commands'
import { addRequestCommands } from './request-commands'
import { canHostEngine, handOverToElectron } from './runtime'
import { addScheduleCommands } from './schedule-commands'
import { addSandboxCommand } from './sandbox-command'
import { addSessionCommands } from './session-commands'
import { addInitCommand } from './init'
import { addTaskCommands } from './task-commands'
import { addUpstreamCommands } from './upstream-commands'

async function open(name?: string): Promise<void> {
  if (name === undefined || /^muster:/i.test(name)) return openApp(name)
  const found = await withEngine(async (client) => lookUp(await listEverything(client), name))
  await openApp('session' in found ? sessionLink(found.session.id) : taskLink(found.task.id))
}

const program = new Command('muster')
  .description('Run many coding agents at once. With no command, it opens the app.')
  .version(version)
  .addHelpText('after', EXIT_HELP)
  .exitOverride()

addTaskCommands(program)
addBacklogCommands(program)
addScheduleCommands(program)
addReportCommands(program)
addUpstreamCommands(program)
addInitCommand(program)
addSandboxCommand(program)
addSessionCommands(program)
addRequestCommands(program)

program
  .command('open')
  .description('open the app, at a session, a task or a muster:// link')
  .argument('[what]', 'an id, a task’s title or branch, or a link')
  .action(open)

addEngineCommands(program, import.meta.dirname)

program
  .command('mcp')
  .description('serve tools over MCP, with which an agent starts other agents and reads their results')
  .option('--session <id>', 'the session that it acts for (default: the one that it runs in)')
  .action(async ({ session }: { session?: string }) => (await import('./mcp')).serveMcp(version, session))

program
  .command('doctor')
  .description('check git, the settings and every agent, and say how to fix what is wrong')
  .option('--json', 'print the checks as JSON')
  .action(async ({ json }: { json?: boolean }) => {
    const checks = await withEngine<Check[] | void>(
      (client) => examine(client, process.cwd()),
      async () =>
        canHostEngine() ? (await import('./doctor')).examineAlone(import.meta.dirname) : handOverToElectron(),
    )
    if (!checks) return
    const code = checks.some(({ status }) => status === 'problem') ? EXIT.failed : 0
    process.stdout.write(printable(json ? `${JSON.stringify({ checks })}\n` : formatChecks(checks)), () =>
      process.exit(code),
    )
  })

addCompletionCommands(program)

function fail(error: unknown): void {
  // Commander has already said what is wrong.
  if (error instanceof CommanderError) process.exit(error.exitCode === 0 ? 0 : EXIT.usage)
  const exitCode = exitCodeOf(error)
  if (process.argv.includes('--json'))
    printJson({
      error: { message: messageOf(error), exitCode, ...detailsOf(error) },
      ...(error instanceof CliError && error.data),
    })
  warn(withOutput(messageOf(error), furtherOutput(error)))
  process.exit(exitCode)
}

// A reader such as `head` may leave early.
process.stdout.on('error', (error) => codeOf(error) === 'EPIPE' || fail(error))
const isBare = process.argv.length <= 2 || /^muster:/i.test(process.argv[2] ?? '')
;(isBare ? open(process.argv[2]) : program.parseAsync(process.argv, { from: 'node' })).catch(fail)
