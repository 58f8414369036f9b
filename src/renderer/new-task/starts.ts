// A start leaves the form at once, so the next prompt can be typed. It is kept here until the engine has answered.
import { create } from 'zustand'
import type { Params } from '@shared/contract'
import { messageOf } from '@shared/errors'
import type { Task } from '@shared/model'
import { engineOf } from '../engine/connection'
import { hasAnswered } from '../engine/has-answered'
import { persist } from '../engine/persist'
import { applyChange, useEngine } from '../engine/store'
import { toastFailure } from '../ui/overlays'
import { addToDraft } from './draft'
import type { DraftOwner, Unsent } from './draft'

/** After this long, the user no longer expects it to start by itself. */
const REPEAT_WITHIN_MS = 10 * 60_000

export type StartCall = { task: Params<'tasks.start'> } | { race: Params<'races.create'> }
export type Started = { task: Task } | { raceId: string }

export interface Start {
  requestId: string
  host: string
  at: number
  call: StartCall
  unsent: Unsent
}

const useStarts = create<{ starts: Start[] }>(() => ({ starts: [] }))

export const keepStart = (start: Start): void =>
  useStarts.setState(({ starts }) => ({ starts: [...starts, start] }))

export function forgetStart({ requestId }: Start): void {
  useStarts.setState(({ starts }) => ({ starts: starts.filter((other) => other.requestId !== requestId) }))
}

/** Its `requestId` makes one task, however often this is called. */
export async function sendStart({ requestId, host, call }: Start): Promise<Started> {
  const engine = engineOf({ host })
  if ('race' in call) return engine.call('races.create', { ...call.race, requestId })
  const { task } = await engine.call('tasks.start', { ...call.task, requestId })
  return { task }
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
  if (Date.now() - start.at > REPEAT_WITHIN_MS || !(await hasAnswered(start.host)))
    throw new Error('A task may not have started, so look for it first.')
  await sendStart(start)
}

/** Sends again what a reload or a quit left unanswered. */
export async function finishStarts(owner: DraftOwner): Promise<void> {
  await persist(`${owner}.starts`, useStarts)
  for (const start of useStarts.getState().starts)
    void repeat(start)
      .catch((error: unknown) => giveBack(start, error))
      .finally(() => forgetStart(start))
}
