import type { Task } from '@shared/model'

type Ranked = Pick<Task, 'id' | 'rank'>

export const rankAfter = (tasks: Ranked[]): number =>
  Math.floor(tasks.reduce((last, { rank = 0 }) => Math.max(last, rank), 0)) + 1

/** The new ranks that put a task in front of another, or last. Nearly always it is one. */
export function ranksToMove(tasks: Ranked[], id: string, before: string | null): Map<string, number> {
  const others = tasks.filter((task) => task.id !== id).sort((a, b) => (a.rank ?? 0) - (b.rank ?? 0))
  const place = others.findIndex((task) => task.id === before)
  if (place < 0) return new Map([[id, rankAfter(tasks)]])
  const high = others[place]?.rank ?? 0
  const low = others[place - 1]?.rank ?? high - 2
  const rank = (low + high) / 2
  if (low < rank && rank < high) return new Map([[id, rank]])
  // There is no number left between the two.
  return new Map(others.toSpliced(place, 0, { id }).map((task, index) => [task.id, index + 1]))
}
