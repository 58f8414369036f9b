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
export function taskCandidates(tasks: Task[], platform = process.platform): Candidate[] {
  const titles = tasks.map(({ title }) => title.toLowerCase())
  const isShared = (title: string): boolean => titles.indexOf(title) !== titles.lastIndexOf(title)
  return tasks.map(({ id, title, stage, archived }) =>
    staysText(title, platform) && !isShared(title.toLowerCase())
      ? { value: title, description: archived ? 'archived' : stage }
      : { value: id.slice(0, SHORT_ID), description: title },
  )
}

async function tasksFor(client: EngineClient, { command }: Slot): Promise<Candidate[]> {
  const fits = ({ archived }: Task): boolean => command === 'rm' || archived === (command === 'restore')
  return taskCandidates((await listTasks(client)).filter(fits))
}

/** That of the task which has been named, or before that all of them. */
async function projectsFor(client: EngineClient, { operands: [name] }: Slot): Promise<Project[]> {
  const task = name === undefined ? undefined : await findTask(client, name)
  return (await listProjects(client)).filter(({ id }) => !task || id === task.projectId)
}

async function basesFor(client: EngineClient, slot: Slot): Promise<Candidate[]> {
  const [project, another] = slot.command === 'update' ? await projectsFor(client, slot) : []
  if (!project || another) return []
  return (await client.call('projects.branches', { id: project.id })).branches.map((value) => ({ value }))
}

const FROM_ENGINE: Record<string, (client: EngineClient, slot: Slot) => Promise<Candidate[]>> = {
  task: tasksFor,
  session: tasksFor,
  what: tasksFor,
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
  const find = FROM_ENGINE[slot.name]
  // With no engine, there is nothing to offer.
  const found = find ? await withEngine((client) => find(client, slot)).catch(() => []) : []
  return found.filter(({ value }) => staysText(value))
}
