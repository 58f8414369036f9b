// A start leaves the form at once, so the next prompt can be typed. It is kept here until the engine has answered.
import { create } from 'zustand'
import type { Params } from '@shared/contract'
import { messageOf } from '@shared/errors'
import type { Task } from '@shared/model'
import { engineOf } from '@/engine/connection'
import { hasAnswered } from '@/engine/has-answered'
import { persist } from '@/engine/persist'
import { applyChange, useEngine } from '@/engine/store'
import { imagesOf, restoreImages, setImages } from '@/features/agents/chat/composer/attachments'
import { FOR_NEW_TASK } from '@/features/agents/chat/composer/image-shelf'
import { refuseIfNoBudgets } from '@/features/tasks/budget/supported'
import { toastFailure } from '@/ui/overlays'
import { refuseIfNoBacklog } from '../order/supported'
import { addToDraft, useDraft } from './draft'
import type { DraftOwner, Unsent } from './draft'

/** After this long, the user no longer expects it to start by itself. */
const REPEAT_WITHIN_MS = 10 * 60_000

export type StartCall =
  | { task: Params<'tasks.start'> }
  | { race: Params<'races.create'> }
  | { batch: Params<'backlog.add'> }
export type Started = { task: Task } | { raceId: string } | { tasks: Task[] }

export interface Start {
  requestId: string
  host: string
  at: number
  call: StartCall
  unsent: Unsent
}

const useStarts = create<{ starts: Start[] }>(() => ({ starts: [] }))

function moveImages(from: string, to: string): void {
  if (imagesOf(from).length === 0) return
  setImages(to, [...imagesOf(from), ...imagesOf(to)])
  setImages(from, [])
}

/** It takes the form's images along. */
export function keepStart(start: Start, imagesKey: string): void {
  moveImages(imagesKey, FOR_NEW_TASK + start.requestId)
  useStarts.setState(({ starts }) => ({ starts: [...starts, start] }))
}

/** Images that were not sent go back to the form. */
export function forgetStart({ requestId }: Start, imagesKey = useDraft.getState().imagesKey): void {
  moveImages(FOR_NEW_TASK + requestId, imagesKey)
  useStarts.setState(({ starts }) => ({ starts: starts.filter((other) => other.requestId !== requestId) }))
}

/** Its `requestId` makes one task, however often this is called. */
export async function sendStart({ requestId, host, call }: Start): Promise<Started> {
  const engine = engineOf({ host })
  const images = imagesOf(FOR_NEW_TASK + requestId)
  if (('batch' in call && call.batch.budget) || ('task' in call && call.task.budget))
    await refuseIfNoBudgets({ host })
  if ('batch' in call) {
    if (images.length > 0) throw new Error('Images go to one task only. Remove them, or make one task.')
    return engine.call('backlog.add', { ...call.batch, requestId })
  }
  if ('task' in call && (call.task.when ?? call.task.finish)) await refuseIfNoBacklog({ host })
  const more = { requestId, ...(images.length > 0 && { images }) }
  const started = await ('race' in call
    ? engine.call('races.create', { ...call.race, ...more })
    : engine.call('tasks.start', { ...call.task, ...more }))
  if (images.length > 0) setImages(FOR_NEW_TASK + requestId, [])
  return started
}

/** The answer can overtake the change log, and a task that is not known cannot be shown. */
export function noteStarted(task: Task, host: string): void {
  const change = { type: 'task.updated', projectId: task.projectId, taskId: task.id, task } as const
  useEngine.setState((state) => (task.id in state.tasks ? state : applyChange(state, host, change)))
}

export function giveBack({ unsent }: Start, error: unknown): void {
  addToDraft(unsent)
  toastFailure(error, `${messageOf(error)} Your prompt is back in New task.`)
}

async function repeat(start: Start): Promise<void> {
  await Promise.all([useDraft.getState().imagesKey, FOR_NEW_TASK + start.requestId].map(restoreImages))
  if (Date.now() - start.at > REPEAT_WITHIN_MS || !(await hasAnswered(start.host)))
    throw new Error('A task may not have started, so look for it first.')
  await sendStart(start)
}

function finish(start: Start): void {
  void repeat(start)
    .catch((error: unknown) => giveBack(start, error))
    .finally(() => forgetStart(start))
}

/** Sends again what a reload, a quit or a closed window left unanswered. No two windows have the same start. */
export async function finishStarts(owner: DraftOwner): Promise<void> {
  let isRestored = false
  function inherit({ starts: left = [] }: { starts?: Start[] }): void {
    const { starts } = useStarts.getState()
    const added = left.filter(({ requestId }) => starts.every((own) => own.requestId !== requestId))
    useStarts.setState({ starts: [...starts, ...added] })
    if (isRestored) added.forEach(finish)
  }
  await persist(`${owner}.starts`, useStarts, undefined, { inherit })
  isRestored = true
  useStarts.getState().starts.forEach(finish)
}
