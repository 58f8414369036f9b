import { realpathSync } from 'node:fs'
import { resolve, sep } from 'node:path'
import type { Finish } from '@shared/backlog'
import type { EngineClient } from '@shared/client'
import type { Params } from '@shared/contract'
import { LIMITS } from '@shared/limits'
import type { Project, Session, Task } from '@shared/model'
import { asList, formatBytes } from '@shared/text'
import { isFolder } from '../store/files'
import { budgetFrom } from './budget-options'
import type { BudgetOptions } from './budget-options'
import { refuseOlderEngine, refuseWithoutBacklog } from './engine-client'
import { CliError } from './exit'
import { listEverything, taskNamed } from './lookup'
import { withOutput } from './output'
import { waitForTask } from './wait'

export interface NewTaskOptions extends BudgetOptions {
  prompt?: string
  project?: string
  agent?: string
  profile?: string
  model?: string
  permissions?: string
  title?: string
  base?: string
  inPlace?: boolean
  trust?: boolean
  chat?: boolean
  after?: string[]
  finish?: Finish
  fixRounds?: number
}

const contains = (folder: string, path: string): boolean =>
  (path + sep).startsWith(folder.replace(/[\\/]$/, '') + sep)

/** The project of that name, or the one that a folder lies in. A repository that Muster does not know is added. */
export async function findProject(client: EngineClient, given = '.'): Promise<Project> {
  const { projects, tasks } = await listEverything(client)
  if (!isFolder(resolve(given))) {
    const named = projects.filter(({ name, id }) => name === given || id === given)
    if (named[0] && named.length === 1) return named[0]
    if (named.length > 1)
      throw new CliError('usage', `Several projects are named "${given}". Give its folder.`)
    throw new CliError('notFound', `There is no project or folder "${given}".`)
  }
  const folder = realpathSync.native(resolve(given))
  const { exitCode, stdout } = await client.call('command.exec', {
    command: ['git', 'rev-parse', '--show-toplevel'],
    cwd: folder,
  })
  const root = exitCode === 0 ? resolve(stdout.replace(/\r?\n$/, '')) : undefined
  const task = tasks.find(({ worktree }) => worktree && worktree === root)
  const known = projects
    .filter(
      ({ id, path }) => id === task?.projectId || (contains(path, folder) && (!root || contains(root, path))),
    )
    .sort((a, b) => b.path.length - a.path.length)[0]
  return known ?? (await client.call('projects.add', { path: root ?? folder })).project
}

/** Checked before the task is made, so that a slip leaves no task or project behind. */
async function chooseAgent(client: EngineClient, { agent, profile }: NewTaskOptions): Promise<string> {
  const [{ providers }, { settings }] = await Promise.all([
    client.call('providers.list', { quick: true }),
    client.call('settings.get', {}),
  ])
  const own = settings.profiles.find(({ name }) => name.toLowerCase() === profile?.toLowerCase())
  if (profile !== undefined && !own)
    throw new CliError('notFound', `There is no launch profile named "${profile}".`)
  const wanted = (agent ?? own?.provider)?.toLowerCase()
  const choices = providers.filter(({ kind }) => kind !== 'custom')
  const found = choices.find(({ id, kind, installed }) =>
    wanted ? id.toLowerCase() === wanted : kind === 'agent' && installed,
  )
  if (found?.installed) return found.id
  if (found) throw new CliError('notFound', found.problem ?? `${found.name} is not installed.`)
  throw new CliError(
    'notFound',
    wanted
      ? `There is no agent "${wanted}". Choose from ${choices.map(({ id }) => id).join(', ')}.`
      : 'No agent is installed. "muster doctor" says how to install one.',
  )
}

/** The engine refuses it too, but cannot name the flag. */
async function refuseUntrustedCheck(client: EngineClient, { id }: Project): Promise<void> {
  const { config, isTrusted, path } = await client.call('projects.config', { id })
  if (!isTrusted && asList(config.check).length > 0)
    throw new CliError(
      'failed',
      `${path} has a check, but has not been trusted in its present form. Read it, then pass --trust.`,
    )
}

/** An agent gets its session after a failed set-up too, and waits in it. */
const isStartOver = ({ sessionId, stage, need }: Task): boolean =>
  sessionId !== undefined || (stage !== 'working' && need !== 'failed-setup')

/** What one task and a list of them have in common. `confirm` comes before anything is changed, and throws to call it off. */
export async function requestFor(
  client: EngineClient,
  options: NewTaskOptions,
  confirm?: () => Promise<void>,
): Promise<Omit<Params<'backlog.add'>, 'tasks'>> {
  const { prompt, base, profile, model, permissions, chat, finish, fixRounds } = options
  if (Buffer.byteLength(prompt ?? '') > LIMITS.promptBytes)
    throw new CliError(
      'usage',
      `A first prompt may be ${formatBytes(LIMITS.promptBytes)} at most. Send a longer one with "muster send".`,
    )
  await (finish ? refuseWithoutBacklog : refuseOlderEngine)(client)
  const budget = await budgetFrom(client, options)
  const provider = await chooseAgent(client, options)
  const listing = options.after && (await listEverything(client))
  const after = listing && options.after?.map((name) => taskNamed(listing, name).id)
  await confirm?.()
  const project = await findProject(client, options.project)
  if (options.trust) await client.call('projects.add', { path: project.path, trust: true })
  else if (finish === 'land') await refuseUntrustedCheck(client, project)
  const mode = chat ? 'chat' : undefined
  return {
    projectId: project.id,
    base,
    after,
    finish,
    fixRounds,
    budget,
    provider,
    profile,
    model,
    permissions,
    mode,
  }
}

/** The engine goes on with the task by itself, whether or not this command stays to see its agent. */
export async function newTask(
  client: EngineClient,
  options: NewTaskOptions,
  limit?: AbortSignal,
): Promise<{ task: Task; session: Session }> {
  const { prompt, title, inPlace } = options
  const stored = await client.call('tasks.start', {
    ...(await requestFor(client, options)),
    title,
    prompt,
    inPlace,
  })
  const task = await waitForTask(client, stored.task, isStartOver, limit)
  if (!isStartOver(task))
    throw new CliError('timeout', `Timed out; "${task.title}" goes on starting. ${task.reason}`, { task })
  if (!task.sessionId || task.need === 'failed-start')
    throw new CliError('failed', withOutput(`"${task.title}" did not start. ${task.reason}`, task.output), {
      task,
    })
  return { task, ...(await client.call('sessions.get', { id: task.sessionId })) }
}
