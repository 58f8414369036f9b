import { backlogOf } from '@/engine/backlog'
import { engineOf } from '@/engine/connection'
import { useEngine } from '@/engine/store'

const callOn = (hosts: string[], method: 'backlog.pause' | 'backlog.resume'): Promise<unknown> =>
  Promise.all(hosts.map((host) => engineOf({ host }).call(method, {})))

export const pauseBacklog = (): Promise<unknown> =>
  callOn(backlogOf(useEngine.getState()).running, 'backlog.pause')

export const resumeBacklog = (): Promise<unknown> =>
  callOn(backlogOf(useEngine.getState()).paused, 'backlog.resume')

/** While any host is paused, Resume is what is offered. */
export const useIsPaused = (): boolean => useEngine((state) => backlogOf(state).paused.length > 0)
