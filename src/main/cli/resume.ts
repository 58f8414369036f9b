import { needOf, needingYou } from '@shared/agents'
import type { EngineClient } from '@shared/client'
import { messageOf } from '@shared/errors'
import type { Session, Task } from '@shared/model'
import { isHalt } from '@shared/stage'
import type { Need } from '@shared/stage'
import { SHORT_ID, listEverything, lookUp, sessionOf } from './lookup'
import { failWith, print } from './output'
import type { Output } from './output'

/** Tried again only by name, which for a budget says how to go on. A failed landing is left to `muster land`: nobody expects a resume to change the base. */
const NOT_STARTED: (Need | undefined)[] = ['failed-start', 'failed-setup', 'over-budget']

interface Resumed {
  result: 'continued' | 'resumed' | 'running'
  task?: Task
  session?: Session
}

const canContinue = ({ need, action }: Task, also: (Need | undefined)[] = []): boolean =>
  (isHalt(need) || also.includes(need)) && (action === 'retry' || action === 'continue')

const continueTask = async (client: EngineClient, { id }: Task): Promise<Resumed> => ({
  result: 'continued',
  ...(await client.call('tasks.continue', { id })),
})

async function resumeSession(client: EngineClient, session: Session): Promise<Resumed> {
  const { id, state } = session
  if (isHalt(needOf(session)))
    return { result: 'continued', ...(await client.call('sessions.continue', { id })) }
  if (state !== 'exited' && state !== 'stopping') return { result: 'running', session }
  return { result: 'resumed', ...(await client.call('sessions.resume', { id })) }
}

export async function resumeNamed(client: EngineClient, name: string, options: Output): Promise<void> {
  const listing = await listEverything(client)
  const found = lookUp(listing, name)
  // A task's agent can be held up by something of the task's, such as its set-up.
  const task =
    'task' in found ? found.task : listing.tasks.find(({ sessionId }) => sessionId === found.session.id)
  const resumed =
    task && canContinue(task, NOT_STARTED)
      ? await continueTask(client, task)
      : await resumeSession(client, 'task' in found ? sessionOf(listing, found.task) : found.session)
  print(options, resumed, resumed.result)
}

/** One at a time, since agents are heavy to start. One that cannot go on does not hold up the rest. */
export async function resumeAll(client: EngineClient, options: Output): Promise<void> {
  const listing = await listEverything(client)
  const { tasks, sessions } = needingYou(listing.tasks, listing.sessions)
  const resumed: Resumed[] = []
  const problems: { id: string; message: string }[] = []
  const lines: string[] = []

  async function attempt(id: string, name: string, resume: () => Promise<Resumed>): Promise<void> {
    try {
      resumed.push(await resume())
      lines.push(`continued  ${id.slice(0, SHORT_ID)}  ${name}`)
    } catch (error) {
      problems.push({ id, message: messageOf(error) })
      failWith('failed', `"${name}" did not continue. ${messageOf(error)}`)
    }
  }

  for (const task of tasks.filter((one) => canContinue(one)))
    await attempt(task.id, task.title, () => continueTask(client, task))
  for (const session of sessions.filter((one) => isHalt(needOf(one))))
    await attempt(session.id, session.name, () => resumeSession(client, session))
  print(options, { resumed, problems }, lines.join('\n') || 'Nothing was continued.')
}
