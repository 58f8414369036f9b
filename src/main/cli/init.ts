import type { Command } from 'commander'
import type { EngineClient } from '@shared/client'
import type { Task } from '@shared/model'
import { hasOnlyHosts } from '@shared/sandbox'
import { refuseOlderEngine, withEngine } from './engine-client'
import { CliError } from './exit'
import { findProject } from './new-task'
import { addJsonCommand } from './options'
import { print, warn } from './output'
import type { Output } from './output'

interface InitOptions extends Output {
  project?: string
  yes?: boolean
  private?: boolean
}

/** For a new task that lacks what its project seems to need. */
export async function mentionInit(
  client: EngineClient,
  { projectId: id, worktree, isUnread }: Task,
): Promise<void> {
  if (!worktree || isUnread || (await client.call('projects.config', { id })).kept) return
  const { values } = await client.call('projects.suggestConfig', { id })
  if (values.setup || values.copy)
    warn(
      'Nothing was installed or copied for this task, as its project has no muster.json. See "muster init".',
    )
}

async function init(client: EngineClient, options: InitOptions): Promise<void> {
  await refuseOlderEngine(client)
  const { id, name } = await findProject(client, options.project)
  const file = await client.call('projects.config', { id })
  if (file.kept && !hasOnlyHosts(file) && Object.keys(file.config).length + file.problems.length > 0)
    throw new CliError('failed', `${name} already has ${file.path}. Edit that.`)
  const { values, problems } = await client.call('projects.suggestConfig', { id })
  for (const problem of problems) warn(problem)
  if (Object.keys(values).length === 0)
    throw new CliError('notFound', `Nothing in ${name} says how to set it up. Write ${file.path} yourself.`)
  const saved =
    options.yes &&
    (await client.call('projects.configure', { id, values, private: Boolean(options.private) }))
  print(options, { values, problems, ...(saved && { path: saved.path }) }, JSON.stringify(values, null, 2))
  warn(saved ? `Saved as ${saved.path}.` : 'Nothing was saved. To use this for new tasks, add --yes.')
}

export function addInitCommand(program: Command): void {
  addJsonCommand(program, 'init', 'propose a muster.json from what the project holds')
    .option('-p, --project <folder>', 'a project’s folder or name (default: the current folder)')
    .option('-y, --yes', 'save it, and trust it')
    .option('--private', 'keep it out of the repository')
    .action((options: InitOptions) => withEngine((client) => init(client, options)))
}
