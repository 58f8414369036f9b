import { describeBudget, describeLimit } from '@shared/budget-text'
import type { EngineClient } from '@shared/client'
import type { Task } from '@shared/model'
import { parseTaskList } from '@shared/task-list'
import type { TaskList } from '@shared/task-list'
import { oneLine, plural } from '@shared/text'
import { textOfFile } from './arguments'
import { askYesOrNo, canAsk } from './ask'
import { refuseWithoutBacklog, withEngine } from './engine-client'
import { CliError } from './exit'
import { describePause } from './listing'
import { requestFor } from './new-task'
import type { NewTaskOptions } from './new-task'
import type { Waiting } from './options'
import { reportOutcomes, waitForOutcomes } from './outcome'
import { indented, print, printable, warn } from './output'
import { mentionSandbox } from './sandbox-command'
import { timeLimit } from './wait'

const SUMMARY_LENGTH = 100
const CONTEXT_LENGTH = 200
const DEEPEST_INDENT = 8
const FINISHES = {
  review: 'Each is checked, and left for your review.',
  land: 'Each lands by itself, past the project’s check.',
  'pull-request': 'Each opens a pull request, and fixes it until it is green.',
  merge: 'Each opens a pull request, fixes it until it is green, and merges it.',
}

export interface QueueOptions extends NewTaskOptions, Waiting {
  queue?: boolean
  hold?: boolean
  from?: string
  dryRun?: boolean
  yes?: boolean
}

/** What would keep queued tasks from running is better heard in the evening. */
export async function warnOfHindrances(client: EngineClient): Promise<void> {
  const [{ pause, limits = [] }, { mode }] = await Promise.all([
    client.call('backlog.status', {}),
    client.call('engine.status', {}),
  ])
  if (pause) warn(`The backlog is paused. ${describePause(pause)}`)
  for (const limit of limits) warn(`${describeLimit(limit, Date.now())}.`)
  if (mode === 'app')
    warn(
      'Queued work runs only while Muster does. To quit the app and go on, turn on "keepRunning" in the settings.',
    )
  if (mode === 'foreground')
    warn('Queued work runs only while "muster serve" does. With --detach, that stays in the background.')
}

export async function warnIfUntrusted(client: EngineClient, id: string): Promise<void> {
  const { config, isTrusted } = await client.call('projects.config', { id })
  if (!isTrusted && (config.setup ?? config.check))
    warn(
      'The commands in muster.json will not be run, because it is not trusted. Read it, then pass --trust.',
    )
}

async function followUp(client: EngineClient, tasks: Task[], options: QueueOptions): Promise<Task[]> {
  await warnIfUntrusted(client, tasks[0]?.projectId ?? '')
  if (tasks[0]) await mentionSandbox(client, tasks[0], options)
  if (!options.hold) await warnOfHindrances(client)
  if (!options.wait) return tasks
  const outcomes = await waitForOutcomes(client, tasks, timeLimit(options.timeout))
  reportOutcomes(outcomes)
  return outcomes.map(({ task }) => task)
}

export async function queueTask(client: EngineClient, options: QueueOptions): Promise<void> {
  const { prompt, title, inPlace, hold } = options
  await refuseWithoutBacklog(client)
  const request = { ...(await requestFor(client, options)), prompt, title, inPlace }
  const stored = await client.call('tasks.start', { ...request, when: hold ? 'held' : 'queued' })
  const [task] = await followUp(client, [stored.task], options)
  print(options, { task }, stored.task.id)
}

export function formatPlan({ tasks, context, done }: TaskList, options: QueueOptions): string {
  const { hold, after = [], finish = 'review', budgetTokens: tokens, budgetTime: minutes } = options
  const depths: number[] = []
  const lines = tasks.map(({ summary, afterItems: [above] }, index) => {
    const depth = (depths[index] = above === undefined ? 0 : (depths[above] ?? 0) + 1)
    const number = String(index + 1).padStart(String(tasks.length).length)
    const order = above === undefined ? '' : `  (after ${above + 1})`
    return `${number}  ${'  '.repeat(Math.min(depth, DEEPEST_INDENT))}${oneLine(summary, SUMMARY_LENGTH)}${order}`
  })
  const first = after.length > 0 ? `, after ${after.map((name) => `"${name}"`).join(', ')}` : ''
  return [
    `${plural(tasks.length, 'task')} to ${hold ? 'hold' : 'queue'}${first}:`,
    indented(lines.join('\n')),
    context && `Each prompt ends with: ${oneLine(context, CONTEXT_LENGTH)}`,
    done > 0 && `Left out: ${plural(done, 'ticked item')}.`,
    FINISHES[finish],
    (tokens ?? minutes) && `Each stops at ${describeBudget({ tokens, minutes })}.`,
    finish === 'review' &&
      depths.some(Boolean) &&
      'A nested task starts only once you have landed the one above it. --finish land does that for you.',
  ]
    .filter(Boolean)
    .join('\n')
}

async function readList(file: string): Promise<TaskList> {
  const [name, text] = [file === '-' ? 'Standard input' : file, await textOfFile(file, 'A list')]
  // Nobody would be there to see an agent puzzle over it.
  const garbled = text.split('\n').findIndex((line) => line.includes('\0') || line.includes('\uFFFD'))
  if (garbled >= 0)
    throw new CliError(
      'usage',
      `${name} has bytes that are not text in line ${garbled + 1}. Save it as UTF-8.`,
    )
  const list = parseTaskList(text)
  if (list.tasks.length > 0) return list
  const why = list.done > 0 ? 'Every item is ticked.' : 'Begin a line for each with "- " or "1. ".'
  throw new CliError('usage', `${name} has no tasks. ${why}`)
}

/** The plan goes to standard error, so that a script reads only the ids. */
export async function queueList(file: string, options: QueueOptions): Promise<void> {
  const list = await readList(file)
  const plan = formatPlan(list, options)
  if (options.dryRun) return print(options, list, plan)

  await withEngine(async (client) => {
    await refuseWithoutBacklog(client)
    const request = await requestFor(client, options, async () => {
      if (canAsk(options) && !options.yes && file !== '-') {
        if (!(await askYesOrNo(plan, options.hold ? 'Hold them?' : 'Queue them?')))
          throw new CliError('notConfirmed', 'No task was made.')
      } else if (!options.json) console.error(printable(plan))
    })
    const made = await client.call('backlog.add', {
      ...request,
      when: options.hold ? 'held' : 'queued',
      tasks: list.tasks.map(({ prompt, afterItems }) => ({ prompt, afterItems })),
    })
    const tasks = await followUp(client, made.tasks, options)
    print(options, { tasks }, made.tasks.map(({ id }) => id).join('\n'))
  })
}
