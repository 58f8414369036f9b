import { Argument } from 'commander'
import type { Command } from 'commander'
import type { EngineClient } from '@shared/client'
import { checkCron, checkTimeZone, localTimeZone } from '@shared/cron'
import { MusterError, messageOf } from '@shared/errors'
import { readRecurrence } from '@shared/read-recurrence'
import type { Schedule } from '@shared/schedule-contract'
import { plural } from '@shared/text'
import { promptFrom } from './arguments'
import { withEngine } from './engine-client'
import { CliError } from './exit'
import { hasIdStartingWith, listProjects, listTasks, only } from './lookup'
import { requestFor } from './new-task'
import type { NewTaskOptions } from './new-task'
import { addJsonCommand, refuseIdleFixRounds } from './options'
import { print, printable, warn } from './output'
import type { Output } from './output'
import { warnIfUntrusted, warnOfHindrances } from './queueing'
import { mentionUnattended } from './sandbox-command'
import { formatSchedule, formatSchedules, formatTiming } from './schedule-listing'

const ACTIONS = ['show', 'edit', 'pause', 'resume', 'run', 'rm'] as const
const WHEN_HELP = 'such as "every weekday at 9", "every 2 hours" or "30 2 * * 1"'
/** Every other flag of `muster new` describes the task, and so means the same here. */
const NOT_FROM_NEW = /^--(json|queue|hold|after|from|dry-run|yes|wait|timeout)$/

interface Timing extends Output {
  timeZone?: string
  makeUp?: boolean
}
interface EditOptions extends Timing {
  when?: string
  prompt?: string
  title?: string
}

/** Before the engine is asked, so that a slip adds no project. */
function readTiming(when: string, zone: string): { cron: string; timeZone: string } {
  try {
    const timeZone = checkTimeZone(zone)
    return { cron: checkCron(readRecurrence(when), timeZone, Date.now()), timeZone }
  } catch (error) {
    throw new CliError('usage', messageOf(error))
  }
}

async function listSchedules(client: EngineClient): Promise<Schedule[]> {
  const { schedules } = await client.call('schedules.list', {}).catch((error: unknown) => {
    if (!(error instanceof MusterError) || error.kind !== 'unsupported') throw error
    throw new CliError(
      'failed',
      'The running engine is too old to have schedules. Quit it, and start it again.',
    )
  })
  return schedules
}

function scheduleNamed(schedules: Schedule[], name: string): Schedule {
  const titled = schedules.filter(({ title }) => title.toLowerCase() === name.trim().toLowerCase())
  const found = only(
    titled.length > 0 ? titled : schedules.filter((one) => hasIdStartingWith(one, name)),
    name,
  )
  if (!found) throw new CliError('notFound', `There is no schedule "${name}". "muster schedules" lists them.`)
  return found
}

/** Only the id goes to standard output, for a script to read. */
async function create(when: string, words: string[], options: NewTaskOptions & Timing): Promise<void> {
  refuseIdleFixRounds(options)
  const timing = readTiming(when, options.timeZone ?? localTimeZone())
  const prompt = (await promptFrom(words)).trim()
  if (!prompt) throw new CliError('usage', 'A prompt cannot be empty.')
  await withEngine(async (client) => {
    await listSchedules(client)
    const { title, inPlace, makeUp } = options
    const task = { ...(await requestFor(client, { ...options, prompt })), prompt, title, inPlace }
    const { schedule } = await client.call('schedules.create', { ...timing, task, makesUp: makeUp })
    if (!options.json) console.error(printable(formatTiming(schedule)))
    await warnIfUntrusted(client, task.projectId)
    if (task.permissions === 'sandboxed') await mentionUnattended(client, task.projectId, options)
    await warnOfHindrances(client)
    print(options, { schedule }, schedule.id)
  })
}

async function edit(client: EngineClient, before: Schedule, options: EditOptions): Promise<void> {
  const { when = before.cron, timeZone = before.timeZone, title = before.task.title, makeUp } = options
  const prompt =
    options.prompt === undefined ? before.task.prompt : (await promptFrom([options.prompt])).trim()
  const isReworded = options.prompt !== undefined || options.title !== undefined
  const { schedule } = await client.call('schedules.update', {
    id: before.id,
    ...readTiming(when, timeZone),
    task: isReworded ? { ...before.task, prompt, title } : undefined,
    makesUp: makeUp,
  })
  print(options, { schedule }, formatTiming(schedule))
}

async function resume(client: EngineClient, id: string | undefined, options: Output): Promise<void> {
  const { schedules } = await client.call('schedules.resume', { id })
  if (schedules.length > 0) await warnOfHindrances(client)
  else warn('Stop Everything has paused no schedule. To resume another, name it.')
  print(options, { schedules }, `resumed ${plural(schedules.length, 'schedule')}`)
}

async function act(
  client: EngineClient,
  action: (typeof ACTIONS)[number] | undefined,
  name: string | undefined,
  options: EditOptions,
): Promise<void> {
  const schedules = await listSchedules(client)
  if (!action) {
    const [tasks, projects] = await Promise.all([listTasks(client), listProjects(client)])
    return print(options, { schedules }, formatSchedules(schedules, tasks, projects))
  }
  if (name === undefined && action === 'resume') return resume(client, undefined, options)
  if (name === undefined)
    throw new CliError('usage', `Say which schedule to ${action === 'rm' ? 'remove' : action}.`)
  const schedule = scheduleNamed(schedules, name)
  const { id } = schedule
  switch (action) {
    case 'show':
      return print(options, { schedule }, formatSchedule(schedule, await listTasks(client)))
    case 'edit':
      return edit(client, schedule, options)
    case 'pause':
      return print(options, await client.call('schedules.pause', { id }), 'paused')
    case 'resume':
      return resume(client, id, options)
    case 'run': {
      const { task } = await client.call('schedules.run', { id })
      await warnOfHindrances(client)
      return print(options, { task }, task.id)
    }
    case 'rm':
      return print(options, await client.call('schedules.remove', { id }), 'removed')
  }
}

/** Call it after `muster new` has been added. */
export function addScheduleCommands(program: Command): void {
  const schedule = addJsonCommand(program, 'schedule', 'make a task recur, and print the schedule’s id')
    .argument('<when>', WHEN_HELP)
    .argument('<prompt...>', 'what the agent should do; - reads standard input')
    .option('--time-zone <zone>', 'such as Europe/Berlin (default: this machine’s)')
    .option('--no-make-up', 'do not make up a run that was missed')
    .action(create)
  for (const option of program.commands.find((one) => one.name() === 'new')?.options ?? [])
    if (!NOT_FROM_NEW.test(option.long ?? '')) schedule.addOption(option)

  addJsonCommand(program, 'schedules', 'list the tasks that recur, or act on one')
    .addArgument(new Argument('[action]', 'run queues a run now').choices(ACTIONS))
    .argument('[schedule]', 'its title, or the start of its id; without one, resume undoes Stop Everything')
    .option('--when <when>', `with edit: ${WHEN_HELP}`)
    .option('--time-zone <zone>', 'with edit: such as Europe/Berlin')
    .option('--prompt <text>', 'with edit: what the agent should do; - reads standard input')
    .option('-t, --title <title>', 'with edit: its title')
    .option('--make-up', 'with edit: make up a run that was missed')
    .option('--no-make-up', 'with edit: do not')
    .action(
      (action: (typeof ACTIONS)[number] | undefined, name: string | undefined, options: EditOptions) => {
        const hasChanges = Object.keys(options).some((flag) => flag !== 'json')
        if (hasChanges !== (action === 'edit'))
          throw new CliError(
            'usage',
            hasChanges
              ? 'That flag needs "muster schedules edit".'
              : 'Say what to change. "muster schedules --help" lists the flags.',
          )
        return withEngine((client) => act(client, action, name, options))
      },
    )
}
