import type { Command } from 'commander'
import type { EngineClient } from '@shared/client'
import { parseSince } from './arguments'
import { refuseOlderEngine, refuseWithoutBacklog, withEngine } from './engine-client'
import { SHORT_ID, findTask, listProjects } from './lookup'
import { TASK_HELP, addJsonCommand, timeoutOption } from './options'
import type { Waiting } from './options'
import { waitForOutcome } from './outcome'
import { print } from './output'
import type { Output } from './output'
import { formatReport, formatTimeline } from './report'
import { timeLimit } from './wait'

interface ReportOptions extends Output {
  since?: number
  read?: boolean
}

async function report(client: EngineClient, options: ReportOptions): Promise<void> {
  await refuseWithoutBacklog(client)
  const [found, { pause }, projects] = await Promise.all([
    client.call('report.get', { since: options.since }),
    client.call('backlog.status', {}),
    listProjects(client),
  ])
  print(options, { ...found, pause }, formatReport({ ...found, pause }, projects))
  if (options.read) await client.call('report.markRead', { until: found.until })
}

async function timeline(client: EngineClient, name: string, options: Output): Promise<void> {
  await refuseOlderEngine(client)
  const task = await findTask(client, name)
  const { events } = await client.call('tasks.timeline', { id: task.id })
  print(options, { task, events }, formatTimeline(task, events))
}

async function revert(client: EngineClient, name: string, options: Waiting): Promise<void> {
  await refuseWithoutBacklog(client)
  const made = await client.call('tasks.revert', { id: (await findTask(client, name)).id })
  const task = await waitForOutcome(client, made.task, timeLimit(options.timeout))
  const reverted = task.stage === 'landed'
  const where = task.landedAs ? ` as ${task.landedAs.slice(0, SHORT_ID)}` : ''
  print(options, { reverted, task }, reverted ? `reverted on ${task.base}${where}` : 'not reverted')
}

export function addReportCommands(program: Command): void {
  addJsonCommand(
    program,
    'report',
    'say what landed while you were away, what needs you, and what never started',
  )
    .option(
      '--since <time>',
      '90m, 12h, 2d, 2030-01-31 or "2030-01-31 18:00" (default: when it was last marked as read)',
      (text) => parseSince(text),
    )
    .option('--read', 'mark it as read, so that the next one begins here')
    .action((options: ReportOptions) => withEngine((client) => report(client, options)))

  addJsonCommand(program, 'timeline', 'print what has happened to a task, oldest first')
    .argument('<task>', TASK_HELP)
    .action((name: string, options: Output) => withEngine((client) => timeline(client, name, options)))

  addJsonCommand(program, 'revert', 'take a task’s last landing back, through the project’s check')
    .argument('<task>', TASK_HELP)
    .addOption(timeoutOption())
    .action((name: string, options: Waiting) => withEngine((client) => revert(client, name, options)))
}
