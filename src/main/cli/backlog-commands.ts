import { Argument, Option } from 'commander'
import type { Command } from 'commander'
import type { Finish } from '@shared/backlog'
import type { EngineClient } from '@shared/client'
import { promptFrom } from './arguments'
import { budgetFrom, budgetTimeOption, budgetTokensOption, removeBudgetOption } from './budget-options'
import type { BudgetOptions } from './budget-options'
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

interface EditOptions extends Output, BudgetOptions {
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

type BacklogOptions = Output & BudgetOptions & { afresh?: boolean }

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
    budget: await budgetFrom(client, options, found.budget),
    prompt,
    title,
    base,
  })
  if (queue) await warnOfHindrances(client)
  print(options, { task }, `${task.stage === 'backlog' ? task.when : task.stage}: ${task.reason}`)
}

async function showBacklog(client: EngineClient, options: Output): Promise<void> {
  const [{ projects, tasks: all }, { pause, budget, spent, limits }, { settings }] = await Promise.all([
    listEverything(client),
    client.call('backlog.status', {}),
    client.call('settings.get', {}),
  ])
  const working = all.filter(({ stage, isParked }) => stage === 'working' && !isParked).length
  const backlog = {
    tasks: backlogOf(all),
    working,
    maxWorking: settings.maxWorking,
    pause,
    budget,
    spent,
    limits,
  }
  print(options, backlog, formatBacklog(backlog, projects))
}

async function changeBudget(client: EngineClient, options: BacklogOptions): Promise<void> {
  const { afresh } = options
  const { budget: before } = await client.call('backlog.status', {})
  const budget = await budgetFrom(client, options, before)
  if (afresh && !(budget === undefined ? before : budget))
    throw new CliError('usage', '--afresh needs a budget.')
  if (budget !== undefined || afresh)
    await client.call('backlog.setBudget', {
      budget: budget === undefined ? (before ?? null) : budget,
      afresh,
    })
}

async function backlog(
  client: EngineClient,
  action: string | undefined,
  options: BacklogOptions,
): Promise<void> {
  await refuseWithoutBacklog(client)
  await changeBudget(client, options)
  if (action === 'retry') await client.call('backlog.retryLimits', {})
  if (!action || action === 'retry') return showBacklog(client, options)
  const { pause } = await client.call(action === 'pause' ? 'backlog.pause' : 'backlog.resume', {})
  if (!pause) await warnOfHindrances(client)
  print(options, { pause }, pause ? 'paused' : 'resumed')
}

export function addBacklogCommands(program: Command): void {
  addJsonCommand(program, 'backlog', 'list the tasks that wait to start, in order, or pause or resume them')
    .addArgument(
      new Argument(
        '[action]',
        'pause lets no further task start; retry takes every usage limit to be over',
      ).choices(['pause', 'resume', 'retry']),
    )
    .addOption(budgetTokensOption('the whole backlog'))
    .addOption(budgetTimeOption('the whole backlog'))
    .addOption(removeBudgetOption())
    .option('--afresh', 'count its budget from zero again')
    .action((action: string | undefined, options: BacklogOptions) =>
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
    .addOption(budgetTokensOption('it'))
    .addOption(budgetTimeOption('it'))
    .addOption(removeBudgetOption())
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
