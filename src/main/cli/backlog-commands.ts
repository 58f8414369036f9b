import { Argument, Option } from 'commander'
import type { Command } from 'commander'
import type { Finish } from '@shared/backlog'
import type { EngineClient } from '@shared/client'
import { promptFrom } from './arguments'
import { refuseWithoutBacklog, withEngine } from './engine-client'
import { CliError } from './exit'
import { backlogOf, formatBacklog } from './listing'
import { listEverything, taskNamed } from './lookup'
import {
  TASK_HELP,
  addJsonCommand,
  afterOption,
  finishOption,
  fixRoundsOption,
  refuseIdleFixRounds,
} from './options'
import { print } from './output'
import type { Output } from './output'
import { warnOfHindrances } from './queueing'

interface EditOptions extends Output {
  queue?: boolean
  hold?: boolean
  now?: boolean
  after?: string[] | false
  finish?: Finish
  fixRounds?: number
  before?: string
  last?: boolean
  prompt?: string
  title?: string
  base?: string
}

async function edit(client: EngineClient, name: string, options: EditOptions): Promise<void> {
  const { queue, hold, now, after, before, last, finish, fixRounds, prompt, title, base } = options
  await refuseWithoutBacklog(client)
  const listing = await listEverything(client)
  const idOf = (other: string): string => taskNamed(listing, other).id
  const found = taskNamed(listing, name)
  refuseIdleFixRounds({ finish: finish ?? found.finish, fixRounds })
  const { task } = await client.call('tasks.update', {
    id: found.id,
    when: now ? 'now' : hold ? 'held' : queue ? 'queued' : undefined,
    after: after === false ? [] : after?.map(idOf),
    before: last ? null : before === undefined ? undefined : idOf(before),
    finish,
    fixRounds,
    prompt,
    title,
    base,
  })
  if (queue) await warnOfHindrances(client)
  print(options, { task }, `${task.stage === 'backlog' ? task.when : task.stage}: ${task.reason}`)
}

async function showBacklog(client: EngineClient, options: Output): Promise<void> {
  const [{ projects, tasks: all }, { pause }, { settings }] = await Promise.all([
    listEverything(client),
    client.call('backlog.status', {}),
    client.call('settings.get', {}),
  ])
  const working = all.filter(({ stage }) => stage === 'working').length
  const backlog = { tasks: backlogOf(all), working, maxWorking: settings.maxWorking, pause }
  print(options, backlog, formatBacklog(backlog, projects))
}

async function backlog(client: EngineClient, action: string | undefined, options: Output): Promise<void> {
  await refuseWithoutBacklog(client)
  if (!action) return showBacklog(client, options)
  const { pause } = await client.call(action === 'pause' ? 'backlog.pause' : 'backlog.resume', {})
  if (!pause) await warnOfHindrances(client)
  print(options, { pause }, pause ? 'paused' : 'resumed')
}

export function addBacklogCommands(program: Command): void {
  addJsonCommand(program, 'backlog', 'list the tasks that wait to start, in order, or pause or resume them')
    .addArgument(new Argument('[action]', 'a pause lets no further task start').choices(['pause', 'resume']))
    .action((action: string | undefined, options: Output) =>
      withEngine((client) => backlog(client, action, options)),
    )

  addJsonCommand(program, 'edit', 'change a task: most of all, one that has not started')
    .argument('<task>', TASK_HELP)
    .addOption(new Option('--queue', 'release it, to start when there is a slot').conflicts(['hold', 'now']))
    .addOption(new Option('--hold', 'keep it from starting').conflicts('now'))
    .option('--now', 'start it, without waiting for a slot')
    .addOption(afterOption('wait for this task to land, in place of those before; repeat it for several'))
    .option('--no-after', 'wait for no other task')
    .addOption(finishOption())
    .addOption(fixRoundsOption())
    .addOption(new Option('--before <task>', 'move it in front of that task').conflicts('last'))
    .option('--last', 'move it to the end of the backlog')
    .option('--prompt <text>', 'what the agent should do; - reads standard input')
    .option('-t, --title <title>', 'its title')
    .option('--base <ref>', 'what to branch from')
    .action(async (name: string, options: EditOptions) => {
      if (Object.keys(options).every((flag) => flag === 'json'))
        throw new CliError('usage', 'Say what to change. "muster edit --help" lists the flags.')
      const prompt = options.prompt === undefined ? undefined : (await promptFrom([options.prompt])).trim()
      if (prompt === '') throw new CliError('usage', 'A prompt cannot be empty.')
      await withEngine((client) => edit(client, name, { ...options, prompt }))
    })
}
