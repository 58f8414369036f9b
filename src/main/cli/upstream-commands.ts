import type { Command } from 'commander'
import type { EngineClient } from '@shared/client'
import type { Result } from '@shared/contract'
import { MusterError } from '@shared/errors'
import type { Task } from '@shared/model'
import { plural, someOf } from '@shared/text'
import { refuseOlderEngine, withEngine } from './engine-client'
import { findTask, listProjects } from './lookup'
import { TASK_HELP, addJsonCommand } from './options'
import { failWith, print, warn } from './output'
import type { Output } from './output'
import { addPullCommand } from './pull-command'

const NAMED_PATHS = 5

type UpdateOptions = Output & { base?: string }
type PushOptions = Output & { remote?: string }

async function warnIfOffline(client: EngineClient, { projectId, onTaskId }: Task): Promise<void> {
  const problem = (await listProjects(client)).find(({ id }) => id === projectId)?.upstream?.problem
  if (problem && !onTaskId) warn(`Its base may have newer commits. ${problem}`)
}

function reportUpdate(result: Result<'tasks.updateFromBase'>, options: UpdateOptions): void {
  const { task, undo, conflict } = result
  const { title, base } = task
  if (!conflict) {
    // After a change of base, the engine may have moved it before it was asked to.
    const done = options.base ? 'based on' : undo ? 'updated from' : 'up to date with'
    return print(options, result, `${done} ${base}`)
  }
  const where = conflict.paths.length > 0 ? ` in ${someOf(conflict.paths, NAMED_PATHS)}` : ''
  const asked = conflict.delivery === 'unconfirmed' ? 'was asked, but not seen to start,' : 'was asked'
  failWith('sentToAgent', `"${title}" conflicts with ${base}${where}. Its agent ${asked} to resolve that.`)
  print(options, result, 'sent to the agent')
}

async function update(client: EngineClient, name: string, options: UpdateOptions): Promise<void> {
  await refuseOlderEngine(client)
  const { base } = options
  const { id } = await findTask(client, name)
  const changed = base === undefined ? undefined : await client.call('tasks.update', { id, base })
  try {
    const result = await client.call('tasks.updateFromBase', { id })
    await warnIfOffline(client, result.task)
    reportUpdate(result, options)
  } catch (error) {
    const isBusy = error instanceof MusterError && error.kind === 'busy'
    if (!isBusy || !changed?.task.followsOnce) throw error
    print(options, changed, `moves to ${base} once it is at rest`)
  }
}

async function push(client: EngineClient, name: string, options: PushOptions): Promise<void> {
  await refuseOlderEngine(client)
  const { id } = await findTask(client, name)
  const result = await client.call('tasks.push', { id, remote: options.remote })
  const { files, moreFiles } = await client.call('review.changes', { taskId: id, scope: 'uncommitted' })
  const count = files.length + moreFiles
  if (count > 0) warn(`The push leaves out ${plural(count, 'uncommitted file')}.`)
  print(options, result, `pushed ${result.task.branch}`)
}

export function addUpstreamCommands(program: Command): void {
  addJsonCommand(program, 'update', 'move a task, with its uncommitted work, on to the newest of its base')
    .argument('<task>', TASK_HELP)
    .option('--base <name>', 'first change its base to this branch, tag or commit')
    .action((name: string, options: UpdateOptions) => withEngine((client) => update(client, name, options)))

  addJsonCommand(program, 'push', 'push a task’s commits to a branch of the same name')
    .argument('<task>', TASK_HELP)
    .option('--remote <name>', 'default: where "git push" would send it')
    .action((name: string, options: PushOptions) => withEngine((client) => push(client, name, options)))

  addPullCommand(program)
}
