import { realpathSync } from 'node:fs'
import { resolve, sep } from 'node:path'
import type { EngineClient } from '@shared/client'
import { messageOf } from '@shared/errors'
import { LIMITS } from '@shared/limits'
import type { Project, Session, Task } from '@shared/model'
import { formatBytes } from '@shared/text'
import { isFolder } from '../store/files'
import { CliError } from './exit'
import { listEverything } from './lookup'

export interface NewTaskOptions {
  prompt?: string
  project?: string
  agent?: string
  profile?: string
  model?: string
  title?: string
  base?: string
  inPlace?: boolean
  trust?: boolean
  chat?: boolean
}

const contains = (folder: string, path: string): boolean =>
  (path + sep).startsWith(folder.replace(/[\\/]$/, '') + sep)

/** The project of that name, or the one that a folder lies in. A repository that Muster does not know is added. */
async function findProject(client: EngineClient, given = '.'): Promise<Project> {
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

/** Checked before the task is made, so that a slip leaves no worktree behind. */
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

export async function newTask(
  client: EngineClient,
  options: NewTaskOptions,
): Promise<{ task: Task; session: Session }> {
  const { prompt, title, base, inPlace, profile, model } = options
  if (Buffer.byteLength(prompt ?? '') > LIMITS.promptBytes)
    throw new CliError(
      'usage',
      `A first prompt may be ${formatBytes(LIMITS.promptBytes)} at most. Send a longer one with "muster send".`,
    )
  const provider = await chooseAgent(client, options)
  const project = await findProject(client, options.project)
  if (options.trust) await client.call('projects.add', { path: project.path, trust: true })
  const { task } = await client.call('tasks.create', { projectId: project.id, title, prompt, base, inPlace })
  try {
    const first = provider === 'shell' ? undefined : prompt
    const { session } = await client.call('sessions.create', {
      provider,
      profile,
      model,
      taskId: task.id,
      mode: options.chat ? 'chat' : undefined,
      prompt: first,
    })
    return { task, session }
  } catch (error) {
    throw new CliError(
      'failed',
      `The task "${task.title}" was made, but its agent did not start. ${messageOf(error)}`,
    )
  }
}
