import { create } from 'zustand'
import type { Result } from '@shared/contract'
import type { Task } from '@shared/model'
import { engineOf } from '@/engine/connection'
import type { Held } from '@/engine/store'
import { dismissToast, toast, toastWithAction } from '@/ui/overlays'
import { sentences } from '@/ui/sentences'

type Undo = Result<'checkpoints.restore'>

/** What takes back each task's last discard, rewind or update. */
export const useUndos = create<Record<string, Undo | undefined>>(() => ({}))

const remember = (taskId: string, undo: Undo | undefined): void => useUndos.setState({ [taskId]: undo })

const offers = new WeakMap<Undo, number>()

async function takeBack(task: Held<Task>, undo: Undo): Promise<void> {
  dismissToast(offers.get(undo) ?? -1)
  const { note } = await engineOf(task).call('checkpoints.restore', { id: undo.undo, paths: undo.paths })
  if (note) toast(sentences('Undone.', note))
  if (useUndos.getState()[task.id] === undo) remember(task.id, undefined)
}

export async function undoLast(task: Held<Task>): Promise<void> {
  const undo = useUndos.getState()[task.id]
  if (undo) await takeBack(task, undo)
}

/** Also withdraws the toast that offers the same. */
export function undoCheckpoint(task: Held<Task>, id: string): Promise<void> {
  const offered = useUndos.getState()[task.id]
  return takeBack(task, offered?.undo === id ? offered : { undo: id })
}

/** Says what was done to a task's files, with a way back. */
export function offerUndo(task: Held<Task>, done: string, undo: Undo): void {
  remember(task.id, undo)
  offers.set(
    undo,
    toastWithAction(sentences(done, undo.note), 'note', { label: 'Undo', run: () => takeBack(task, undo) }),
  )
}
