import { isReverted } from '@shared/agents'
import type { EngineClient } from '@shared/client'
import { LIMITS } from '@shared/limits'
import { stateSchema } from '@shared/model'
import type { Project, Task } from '@shared/model'
import { oneLine } from '@shared/text'
import { withEngine } from '../engine-client'
import { SHORT_ID, findTask, listProjects, listTasks } from '../lookup'
import { listRequests, requestNamed } from '../requests'
import type { Candidate, Slot } from './candidates'

/** On Windows the command is a batch file, whose arguments cmd.exe reads again whatever their quotes. */
const READ_BY_CMD = /["%&<>^|!]/

/** Whether a shell can be trusted to pass it on as one plain word, once it is quoted. */
const staysText = (value: string, platform = process.platform): boolean =>
  value === oneLine(value, LIMITS.titleLength) &&
  /^[^-~]/.test(value) &&
  !(platform === 'win32' && READ_BY_CMD.test(value))

/** A task is offered by its title where that names it alone, and otherwise by its id. */
export function taskCandidates(
  tasks: Task[],
  platform = process.platform,
  isOffered: (task: Task) => boolean = () => true,
): Candidate[] {
  const nameOf = ({ title }: Task): string => title.toLowerCase()
  const counts = new Map<string, number>()
  for (const task of tasks) counts.set(nameOf(task), (counts.get(nameOf(task)) ?? 0) + 1)
  return tasks.filter(isOffered).map((task) => {
    const { id, title, stage, archived } = task
    return staysText(title, platform) && counts.get(nameOf(task)) === 1
      ? { value: title, description: archived ? 'archived' : stage }
      : { value: id.slice(0, SHORT_ID), description: title }
  })
}

const TAKE_UNSTARTED = new Set(['edit', 'rm', 'archive', 'wait', 'open', 'timeline'])

/** Whether the command could do anything with that task. */
export function fits(task: Task, { command, name }: Pick<Slot, 'command' | 'name'>): boolean {
  if (command === 'rm') return true
  if (command === 'restore') return task.archived
  if (command === 'revert') return task.landedAs !== undefined && !isReverted(task)
  if (task.archived) return command === 'timeline'
  if (name === '--before') return task.stage === 'backlog'
  if (name === '--after') return task.origin !== 'folder'
  return task.stage !== 'backlog' || TAKE_UNSTARTED.has(command)
}

async function tasksFor(client: EngineClient, slot: Slot): Promise<Candidate[]> {
  return taskCandidates(await listTasks(client), process.platform, (task) => fits(task, slot))
}

/** That of the task which has been named, or before that all of them. */
async function projectsFor(client: EngineClient, { operands: [name] }: Slot): Promise<Project[]> {
  const task = name === undefined ? undefined : await findTask(client, name)
  return (await listProjects(client)).filter(({ id }) => !task || id === task.projectId)
}

async function basesFor(client: EngineClient, slot: Slot): Promise<Candidate[]> {
  const [project, another] = ['update', 'edit'].includes(slot.command) ? await projectsFor(client, slot) : []
  if (!project || another) return []
  return (await client.call('projects.branches', { id: project.id })).branches.map((value) => ({ value }))
}

const FROM_ENGINE: Record<string, (client: EngineClient, slot: Slot) => Promise<Candidate[]>> = {
  task: tasksFor,
  session: tasksFor,
  what: tasksFor,
  '--after': tasksFor,
  '--before': tasksFor,
  schedule: async (client) =>
    (await client.call('schedules.list', {})).schedules.map(({ id, title }) => ({
      value: id.slice(0, SHORT_ID),
      description: title,
    })),
  request: async (client) =>
    (await listRequests(client)).map(({ id, title }) => ({
      value: id.slice(0, SHORT_ID),
      description: title,
    })),
  option: async (client, { operands: [request = ''] }) =>
    requestNamed(await listRequests(client), request).options.map(({ id, label }) => ({
      value: id,
      description: label,
    })),
  '--base': basesFor,
  '--remote': async (client, slot) => {
    const names = (await projectsFor(client, slot)).flatMap(({ remotes = [] }) => remotes)
    return [...new Set(names)].map((value) => ({ value }))
  },
  '--agent': async (client) =>
    (await client.call('providers.list', { quick: true })).providers
      .filter(({ installed, kind }) => installed && kind !== 'custom')
      .map(({ id, name }) => ({ value: id, description: name })),
  '--profile': async (client) =>
    (await client.call('settings.get', {})).settings.profiles.map(({ name }) => ({ value: name })),
}

export async function valuesFor(slot: Slot): Promise<Candidate[]> {
  if (slot.name === '--state') return stateSchema.options.map((value) => ({ value }))
  if (slot.name === '--time-zone') return Intl.supportedValuesOf('timeZone').map((value) => ({ value }))
  const find = FROM_ENGINE[slot.name]
  // With no engine, there is nothing to offer.
  const found = find ? await withEngine((client) => find(client, slot)).catch(() => []) : []
  return found.filter(({ value }) => staysText(value))
}
