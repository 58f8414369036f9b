import { useEffect } from 'react'
import { create } from 'zustand'
import { shallow } from 'zustand/shallow'
import { MusterError } from '@shared/errors'
import type { Task } from '@shared/model'
import type { Listener } from '@shared/preview-contract'
import { hasFiles } from '@/engine/checkout'
import { engineOf } from '@/engine/connection'
import { sessionsIn } from '@/engine/selectors'
import { useEngine, without } from '@/engine/store'
import type { Held } from '@/engine/store'

const LOOK_EVERY_MS = 1000
/** Elsewhere a look lists every process, and on macOS it runs `lsof`. */
const COSTLY_LOOK_EVERY_MS = 2000
/** For a task that has served nothing, run nothing and been given no command for a while. */
const QUIET_LOOK_EVERY_MS = 5000
const QUIET_AFTER_MS = 10_000

/** Only of the tasks in view, and only while their machine answers. */
const useAll = create<Record<string, Listener[] | undefined>>(() => ({}))
const watches = new Map<string, { users: number; stop: () => void }>()

export async function listenersOf({ id, host }: Held<{ id: string }>): Promise<Listener[]> {
  return (await engineOf({ host }).call('processes.ports', { taskId: id })).listeners
}

function watch(id: string, host: string): () => void {
  const stopped = new AbortController()
  let timer: number | undefined
  let isLooking = false
  let stirredAt = performance.now()
  const isQuiet = (): boolean => performance.now() - stirredAt > QUIET_AFTER_MS

  function pause(): number {
    const engine = useEngine.getState()
    const isRunning = sessionsIn(engine, id).some(({ state }) => state !== 'idle' && state !== 'exited')
    if (isRunning || useAll.getState()[id]?.length) stirredAt = performance.now()
    if (isQuiet()) return QUIET_LOOK_EVERY_MS
    return engine.hosts[host]?.info.platform === 'linux' ? LOOK_EVERY_MS : COSTLY_LOOK_EVERY_MS
  }

  async function look(): Promise<void> {
    clearTimeout(timer)
    if (document.hidden || isLooking || stopped.signal.aborted) return
    isLooking = true
    const found = await listenersOf({ id, host }).catch((error: unknown) => {
      // A host with an older Muster.
      if (error instanceof MusterError && error.kind === 'unsupported') stopped.abort()
      return undefined
    })
    isLooking = false
    if (stopped.signal.aborted) return
    if (JSON.stringify(found) !== JSON.stringify(useAll.getState()[id])) useAll.setState({ [id]: found })
    timer = window.setTimeout(() => void look(), pause())
  }

  function stir(): void {
    const wasQuiet = isQuiet()
    stirredAt = performance.now()
    if (wasQuiet) void look()
  }

  const { signal } = stopped
  document.addEventListener('visibilitychange', () => void look(), { signal })
  // A job that is sent to the background changes no state.
  window.addEventListener('keydown', ({ key }) => key === 'Enter' && stir(), { signal, capture: true })
  const unsubscribe = useEngine.subscribe((now, before) => {
    if (now.sessions !== before.sessions && !shallow(sessionsIn(now, id), sessionsIn(before, id))) stir()
  })
  void look()
  return () => {
    stopped.abort()
    unsubscribe()
    clearTimeout(timer)
    useAll.setState((all) => without(all, id), true)
  }
}

/** What a task listens on, or nothing while that is not known. A window asks once for all who show it. */
export function useListeners(task: Held<Task>): Listener[] | undefined {
  const { id, host } = task
  const isWatched = hasFiles(task) && !task.isStale
  useEffect(() => {
    if (!isWatched) return undefined
    const shared = watches.get(id) ?? { users: 0, stop: watch(id, host) }
    watches.set(id, shared)
    shared.users++
    return () => {
      if (--shared.users > 0) return
      watches.delete(id)
      shared.stop()
    }
  }, [id, host, isWatched])
  return useAll((all) => all[id])
}
