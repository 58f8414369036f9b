import { Option } from 'commander'
import type { Command } from 'commander'
import type { EngineClient } from '@shared/client'
import type { Task } from '@shared/model'
import { plural } from '@shared/text'
import { refuseOlderEngine, withEngine } from './engine-client'
import { CliError } from './exit'
import { findTask, findTaskById } from './lookup'
import { TASK_HELP, addJsonCommand, fixRoundsOption, timeoutOption } from './options'
import type { Waiting } from './options'
import { waitForOutcome } from './outcome'
import { print } from './output'
import { timeLimit } from './wait'

interface PullOptions extends Waiting {
  fix?: boolean
  merge?: boolean
  off?: boolean
  fixRounds?: number
  held?: boolean
  dismiss?: boolean
}

function summaryOf({ pull, pullLoop: loop }: Task): string {
  if (!pull) return 'no pull request'
  const facts = [pull.state, `checks ${pull.checks}`, `review ${pull.review}`]
  const lines = [`${pull.url}: ${[...facts, ...(pull.hasConflicts ? ['conflicts'] : [])].join(', ')}`]
  if (pull.problem) lines.push(`This may be out of date. ${pull.problem}`)
  if (!loop) return [...lines, 'The loop is off.'].join('\n')
  const aim = loop.merges ? 'merges it when green' : 'fixes it until green'
  lines.push(`The loop ${aim}, and has used ${loop.round} of ${plural(loop.rounds, 'round')}. ${loop.text}`)
  if (loop.held.length > 0) lines.push(`${plural(loop.held.length, 'comment')} held for you: see --held.`)
  return lines.join('\n')
}

async function showHeld(client: EngineClient, taskId: string, options: PullOptions): Promise<void> {
  const feedback = await client.call('github.feedback', { taskId, about: 'held' })
  if (options.dismiss)
    await client.call('github.dismissComments', { taskId, commentIds: feedback.commentIds ?? [] })
  print(options, feedback, feedback.text)
}

async function pullRequest(client: EngineClient, name: string, options: PullOptions): Promise<void> {
  const { fix, merge, off, fixRounds, held, wait, timeout } = options
  await refuseOlderEngine(client)
  const { id: taskId, projectId, pull, pullLoop } = await findTask(client, name)
  if (held) return showHeld(client, taskId, options)
  // It may have been opened elsewhere.
  if (!pull) await client.call('github.refresh', { projectId })
  const merges = merge ? true : fix ? false : undefined
  if (fixRounds !== undefined && merges === undefined && !pullLoop)
    throw new CliError('usage', '--fix-rounds needs --fix or --merge.')
  if (off) await client.call('github.stopLoop', { taskId })
  else if (merges !== undefined || fixRounds !== undefined)
    await client.call('github.startLoop', { taskId, merges, fixRounds })
  const found = await findTaskById(client, taskId)
  const task = wait ? await waitForOutcome(client, found, timeLimit(timeout)) : found
  print(options, { task }, summaryOf(task))
}

export function addPullCommand(program: Command): void {
  const changes = ['fix', 'merge', 'off', 'fixRounds', 'wait']
  addJsonCommand(program, 'pr', 'show a task’s pull request, or have its agent fix it until it is green')
    .argument('<task>', TASK_HELP)
    .addOption(
      new Option(
        '--fix',
        'send its failed checks, comments and conflicts to the agent, and push the fixes',
      ).conflicts(['merge', 'off']),
    )
    .addOption(new Option('--merge', 'the same, and merge it once it is green').conflicts('off'))
    .addOption(new Option('--off', 'stop doing either').conflicts('fixRounds'))
    .addOption(fixRoundsOption())
    .addOption(new Option('--held', 'print the comments that wait for you, as a prompt').conflicts(changes))
    .addOption(
      new Option('--dismiss', 'print them, and hold them no longer')
        .implies({ held: true })
        .conflicts(changes),
    )
    .option('--wait', 'then wait until it is green or merged, or needs you')
    .addOption(timeoutOption())
    .action((name: string, options: PullOptions) =>
      withEngine((client) => pullRequest(client, name, options)),
    )
}
