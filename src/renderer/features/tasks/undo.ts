import { create } from 'zustand'
import type { Result } from '@shared/contract'
import type { Task } from '@shared/model'
import { engineOf } from '@/engine/connection'
import type { Held } from '@/engine/store'
import { dismissToast, toast, toastWithAction } from '@/ui/overlays'
import { sentences } from '@/ui/sentences'

type Undo = Result<'checkpoints.restore'>

const MOST_KEPT = 50

/** What takes back each task's discards, rewinds and updates, oldest first. */
export const useUndos = create<Record<string, Undo[] | undefined>>(() => ({}))

const undosOf = ({ id }: Task): Undo[] => useUndos.getState()[id] ?? []

const offers = new WeakMap<Undo, number>()

async function takeBack(task: Held<Task>, undo: Undo): Promise<void> {
  dismissToast(offers.get(undo) ?? -1)
  const { note } = await engineOf(task).call('checkpoints.restore', { id: undo.undo, paths: undo.paths })
  if (note) toast(sentences('Undone.', note))
  useUndos.setState({ [task.id]: undosOf(task).filter((other) => other !== undo) })
}

export async function undoLast(task: Held<Task>): Promise<void> {
  const undo = undosOf(task).at(-1)
  if (undo) await takeBack(task, undo)
}

/** Also withdraws the toast that offers the same. */
export function undoCheckpoint(task: Held<Task>, id: string, paths?: string[]): Promise<void> {
  return takeBack(task, undosOf(task).find(({ undo }) => undo === id) ?? { undo: id, paths })
}

/** Says what was done to a task's files, with a way back. */
export function offerUndo(task: Held<Task>, done: string, undo: Undo): void {
  useUndos.setState({ [task.id]: [...undosOf(task), undo].slice(-MOST_KEPT) })
  offers.set(
    undo,
    toastWithAction(sentences(done, undo.note), 'note', { label: 'Undo', run: () => takeBack(task, undo) }),
  )
}
