#!/usr/bin/env node
import { Command, InvalidArgumentError } from 'commander'
import { messageOf } from '@shared/errors'
import { version } from '../../../package.json'
import { canHostEngine, handOverToElectron } from './runtime'

const DEFAULT_SHUTDOWN_SECONDS = 45
const LONGEST_SHUTDOWN_SECONDS = 3600

function parseSeconds(text: string): number {
  const seconds = Number(text)
  if (seconds > 0 && seconds <= LONGEST_SHUTDOWN_SECONDS) return seconds
  throw new InvalidArgumentError(`Give a number of seconds above 0 and up to ${LONGEST_SHUTDOWN_SECONDS}.`)
}

const program = new Command('muster').description('Run many coding agents at once.').version(version)

program
  .command('serve')
  .description('run an engine without a window')
  .requiredOption('--stdio', 'serve one client: JSON-RPC 2.0, a message a line')
  .option(
    '--shutdown-timeout <seconds>',
    'how long a shutdown may take',
    parseSeconds,
    DEFAULT_SHUTDOWN_SECONDS,
  )
  .action(async ({ shutdownTimeout }: { shutdownTimeout: number }) => {
    if (!canHostEngine()) return handOverToElectron()
    // Loaded late: the engine needs a newer Node than this file does.
    const { serveStdio } = await import('./serve')
    serveStdio(import.meta.dirname, shutdownTimeout * 1000)
  })

program
  .command('doctor')
  .description('check git, the settings and every agent, and say how to fix what is wrong')
  .option('--json', 'print the checks as JSON')
  .action(async ({ json = false }: { json?: boolean }) => {
    if (!canHostEngine()) return handOverToElectron()
    const { doctor } = await import('./doctor')
    await doctor(import.meta.dirname, json)
  })

program.parseAsync(process.argv, { from: 'node' }).catch((error: unknown) => {
  console.error(`muster: ${messageOf(error)}`)
  process.exit(1)
})
