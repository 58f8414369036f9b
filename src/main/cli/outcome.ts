// A task that waits its turn or finishes by itself is waited for as a whole, since its agent tells only a part.
import { isBeingRecounted, isDueToStart } from '@shared/agents'
import type { BacklogStatus } from '@shared/backlog'
import type { EngineClient } from '@shared/client'
import type { EngineEvent, Task } from '@shared/model'
import { CliError, EXIT } from './exit'
import { listTasks } from './lookup'
import { warn, withOutput } from './output'

export interface Outcome {
  task: Task
  /** What there is to say, unless all went as asked. */
  note?: string
  exit?: keyof typeof EXIT
}

/** What the program that has stopped it printed. */
export const outputOf = ({ need, output, landing }: Task): string | undefined =>
  need === 'failed-landing' ? landing?.output : output

const isUnderWay = (task: Task, { pause }: BacklogStatus): boolean =>
  task.stage === 'working' || isBeingRecounted(task) || isDueToStart(task, pause)

/** How a wait that ends now has ended for this task. */
export function outcomeOf(task: Task, status: BacklogStatus): Outcome {
  const { title, stage, need, reason, finish, revertOf, when, isStuck, pull, pullLoop } = task
  const closed = pull?.state === 'closed' ? `Pull request #${pull.number} was closed.` : undefined
  const ending = (exit: Outcome['exit'], what: string, why = reason): Outcome => ({
    task,
    exit,
    note: withOutput(`"${title}" ${what}. ${why}`, outputOf(task)),
  })
  if (isUnderWay(task, status)) return ending('timeout', 'goes on, and the wait has timed out')
  if (stage === 'landed') return { task }
  if (stage === 'backlog' && !isStuck)
    return ending('notReached', 'has not started', 'The backlog is paused.')
  if (when && stage !== 'needs-you') return ending('notReached', 'has not started')
  if (need === 'failed-turn' || need === 'cut-off') return ending('turnUnfinished', 'needs you')
  if (finish === 'land' || revertOf)
    return ending('notLanded', stage === 'needs-you' ? 'needs you' : 'did not land')
  if (finish === 'merge' || pullLoop?.merges)
    return ending('notLanded', stage === 'needs-you' ? 'needs you' : 'was not merged', closed)
  if (stage === 'needs-you') return ending(need === 'request' ? undefined : 'failed', 'needs you')
  const hasNone = finish === 'pull-request' && (!pull || closed !== undefined)
  return hasNone ? ending('failed', 'has no pull request', closed) : { task }
}

/** Waits until none of these can go on without the user, or is `isEnough`. Those that are deleted drop out. */
export async function waitForOutcomes(
  client: EngineClient,
  wanted: Task[],
  limit?: AbortSignal,
  isEnough: (task: Task) => boolean = () => false,
): Promise<[Outcome, ...Outcome[]]> {
  const ids = new Set(wanted.map(({ id }) => id))
  function mayEndIt(event: EngineEvent): boolean {
    if (event.type === 'task.updated')
      return ids.has(event.taskId) && (!isUnderWay(event.task, {}) || isEnough(event.task))
    return event.type === 'task.removed' || event.type === 'backlog.updated' || event.type === 'reload'
  }
  let wake: (() => void) | undefined
  const unsubscribe = client.on('event', (event) => mayEndIt(event) && wake?.())
  limit?.addEventListener('abort', () => wake?.(), { once: true })
  try {
    await client.call('events.subscribe', {})
    for (let change; ; await change) {
      change = new Promise<void>((resolve) => (wake = resolve))
      const [all, status] = await Promise.all([listTasks(client), client.call('backlog.status', {})])
      const tasks = all.filter(({ id }) => ids.has(id))
      if (!limit?.aborted && tasks.some((task) => isUnderWay(task, status) && !isEnough(task))) continue
      const [first, ...rest] = tasks.map((task) => outcomeOf(task, status))
      if (first) return [first, ...rest]
      throw new CliError(
        'notFound',
        ids.size > 1 ? 'The tasks were deleted.' : `"${wanted[0]?.title}" was deleted.`,
      )
    }
  } finally {
    unsubscribe()
  }
}

/** Says what did not go as asked. The exit code is the highest of theirs. */
export function reportOutcomes(outcomes: Outcome[]): void {
  for (const { note } of outcomes) if (note) warn(note)
  process.exitCode = Math.max(...outcomes.map(({ exit }) => (exit ? EXIT[exit] : 0)))
}

export async function waitForOutcome(client: EngineClient, task: Task, limit?: AbortSignal): Promise<Task> {
  const outcomes = await waitForOutcomes(client, [task], limit)
  reportOutcomes(outcomes)
  return outcomes[0].task
}
