import type { Task } from '@shared/model'
import { engineOf } from '@/engine/connection'
import { useEngine } from '@/engine/store'
import type { Held } from '@/engine/store'

/** What a task has to be put before to take the gap in front of `ids[gap]`: `null` is the end. Nothing if it is there. */
export function neighbourAt(ids: string[], id: string, gap: number): string | null | undefined {
  const [place, wanted] = [ids.indexOf(id), Math.max(0, Math.min(gap, ids.length))]
  return place < 0 || wanted === place || wanted === place + 1 ? undefined : (ids[wanted] ?? null)
}

/** A task moves only among those of its own host. */
function fellowsOf({ host }: Held<Task>, ids: string[]): string[] {
  const { tasks } = useEngine.getState()
  return ids.filter((id) => tasks[id]?.host === host)
}

async function moveTo(task: Held<Task>, fellows: string[], gap: number): Promise<void> {
  const before = neighbourAt(fellows, task.id, gap)
  if (before !== undefined) await engineOf(task).call('tasks.update', { id: task.id, before })
}

export async function moveByKey(task: Held<Task>, ids: string[], key: string): Promise<void> {
  const fellows = fellowsOf(task, ids)
  const place = fellows.indexOf(task.id)
  const gap = { ArrowUp: place - 1, ArrowDown: place + 2, Home: 0, End: fellows.length }[key]
  if (gap !== undefined) await moveTo(task, fellows, gap)
}

export const moveToGap = (task: Held<Task>, ids: string[], gap: number): Promise<void> =>
  moveTo(task, fellowsOf(task, ids), fellowsOf(task, ids.slice(0, gap)).length)
