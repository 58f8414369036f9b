import { MusterError } from '@shared/errors'
import type { Session } from '@shared/model'
import { asList } from '@shared/text'
import type { TaskContext } from '../context'
import { refuseIfUnread } from '../unread'
import type { ProjectConfigs } from './project-config'
import { shellScript } from './shell-script'

/** Starts the project's `run` command in a task, unless it is already running there. */
export async function runTask(
  { store, sessions }: TaskContext,
  configs: ProjectConfigs,
  taskId: string,
): Promise<Session> {
  const earlier = store.sessions.of(taskId).find(({ role }) => role === 'run')
  if (earlier && earlier.state !== 'exited') return earlier

  const { config, isTrusted, path, problems } = configs.read(store.tasks.get(taskId).projectId)
  const commands = asList(config.run)
  if (commands.length === 0)
    throw new MusterError('not_found', problems[0] ?? `${path} has no "run" command.`)
  if (!isTrusted) throw new MusterError('untrusted', `${path} has not been trusted in its present form.`)
  refuseIfUnread(store.tasks.get(taskId))
  if (earlier) await sessions.remove(earlier.id)
  const job = { role: 'run', name: 'Run', detail: commands.join(' && ') } as const
  return sessions.create(
    { provider: 'custom', taskId, command: shellScript(commands, process.platform) },
    { job },
  )
}
