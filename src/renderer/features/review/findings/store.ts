// A copy of the reviews and findings that the engine holds for the tasks in view.
import { create } from 'zustand'
import type { Result } from '@shared/contract'
import { isUnsettled } from '@shared/findings'
import type { AgentReview, Finding } from '@shared/findings'
import type { Task } from '@shared/model'
import { plural } from '@shared/text'
import { engineOf } from '@/engine/connection'
import type { Held } from '@/engine/store'
import { useEventCount } from '@/engine/use-event-count'
import { toastWithAction } from '@/ui/overlays'
import { useRefreshed } from '@/ui/use-refreshed'

type Listed = Result<'reviews.list'>

const NONE: Listed = { reviews: [], findings: [] }

const useListed = create<Record<string, Listed>>(() => ({}))
const listedOf = (taskId: string): Listed => useListed.getState()[taskId] ?? NONE

export const reviewsOf = (taskId: string): AgentReview[] => listedOf(taskId).reviews
/** Those that are open or kept. */
export const findingsOf = (taskId: string): Finding[] => listedOf(taskId).findings.filter(isUnsettled)
export const isKept = ({ state }: Finding): boolean => state === 'kept'
export const isRunning = ({ state }: AgentReview): boolean => state === 'running'

export const useReviews = (taskId: string): AgentReview[] => useListed((all) => (all[taskId] ?? NONE).reviews)
export const useEveryFinding = (taskId: string): Finding[] =>
  useListed((all) => (all[taskId] ?? NONE).findings)
export const useFindings = (taskId: string): Finding[] => useEveryFinding(taskId).filter(isUnsettled)

async function load(task: Held<Task>): Promise<void> {
  useListed.setState({ [task.id]: await engineOf(task).call('reviews.list', { taskId: task.id }) })
}

/** Keeps a task's copy current for as long as the caller is shown. */
export function useFollowedReviews(task: Held<Task>): void {
  const changes = useEventCount(task, (event) => event.type === 'reviews.updated' && event.taskId === task.id)
  useRefreshed(task.id, changes, () => load(task))
}

/** It shows at once, so that a Send which follows takes it as it is on screen. */
export async function updateFindings(
  task: Held<Task>,
  ids: string[],
  change: Pick<Partial<Finding>, 'state' | 'text'>,
): Promise<void> {
  const { reviews, findings } = listedOf(task.id)
  const changed = findings.map((one) => (ids.includes(one.id) ? { ...one, ...change } : one))
  useListed.setState({ [task.id]: { reviews, findings: changed } })
  try {
    await engineOf(task).call('reviews.updateFindings', { taskId: task.id, ids, ...change })
  } catch (error) {
    useListed.setState({ [task.id]: { reviews, findings } })
    throw error
  }
}

export async function dropFindings(task: Held<Task>, findings: Finding[]): Promise<void> {
  await updateFindings(
    task,
    findings.map(({ id }) => id),
    { state: 'dropped' },
  )
  async function undo(): Promise<void> {
    for (const [state, own] of Map.groupBy(findings, (one) => one.state))
      await updateFindings(
        task,
        own.map(({ id }) => id),
        { state },
      )
  }
  toastWithAction(`Dropped ${plural(findings.length, 'finding')}.`, 'note', { label: 'Undo', run: undo })
}

export const cancelReview = (task: Held<Task>): Promise<unknown> =>
  engineOf(task).call('reviews.cancel', { taskId: task.id })
