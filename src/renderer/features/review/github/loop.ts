import type { Task } from '@shared/model'
import { engineOf } from '@/engine/connection'
import type { Held } from '@/engine/store'

export const LOOP_MODES = { off: 'Off', fix: 'Fix until green', merge: 'Merge when green' }
export type LoopMode = keyof typeof LOOP_MODES

export const loopModeOf = ({ pullLoop }: Task): LoopMode =>
  pullLoop ? (pullLoop.merges ? 'merge' : 'fix') : 'off'

export const setLoop = (task: Held<Task>, mode: LoopMode): Promise<unknown> =>
  mode === 'off'
    ? engineOf(task).call('github.stopLoop', { taskId: task.id })
    : engineOf(task).call('github.startLoop', { taskId: task.id, merges: mode === 'merge' })

export const dismissComments = (task: Held<Task>, commentIds: string[]): Promise<unknown> =>
  engineOf(task).call('github.dismissComments', { taskId: task.id, commentIds })
