// Edits that have not reached their task's engine, as when its host is away, wait on this side.
import { create } from 'zustand'
import { useShallow } from 'zustand/react/shallow'
import { LIMITS } from '@shared/limits'
import type { Task } from '@shared/model'
import { persist } from '@/engine/persist'
import type { Unsent } from './buffer'

export interface Waiting extends Unsent {
  taskId: string
  path: string
}

/** By the buffer that has them, since two windows may each have their own for one file. */
export const useUnsent = create<Record<string, Waiting>>(() => ({}))

export function noteWaiting(key: string, entry: Waiting | undefined): void {
  const { [key]: before, ...others } = useUnsent.getState()
  // The original only serves to merge, and would double the size.
  if (entry) useUnsent.setState({ [key]: { ...entry, original: undefined } })
  else if (before) useUnsent.setState(others, true)
}

/** Shortest first, so that one large file cannot keep the others from being stored. */
function storable(waiting: Record<string, Waiting>): Record<string, Waiting> {
  let room = LIMITS.clientStateLength - 100
  return Object.fromEntries(
    Object.entries(waiting)
      .sort(([, a], [, b]) => a.text.length - b.text.length)
      .filter((entry) => entry[1].text.length < room && (room -= JSON.stringify(entry).length) > 0),
  )
}

export const restoreUnsent = (): Promise<void> => persist('files.unsent', useUnsent, storable)

/** The files of a task that have edits which are not saved. */
export function unsavedPathsOf(task: Task | undefined, waiting = useUnsent.getState()): string[] {
  const own = Object.values(waiting).flatMap(({ taskId, path }) => (taskId === task?.id ? path : []))
  return [...new Set([...(task?.unsaved ?? []), ...own])]
}

export const useUnsavedPaths = (task: Task | undefined): string[] =>
  useUnsent(useShallow((waiting) => unsavedPathsOf(task, waiting)))
