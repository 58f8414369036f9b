import { useEffect } from 'react'
import { create } from 'zustand'
import type { EngineClient } from '@shared/client'
import type { Result } from '@shared/contract'
import type { Unsubscribe } from '@shared/emitter'
import { messageOf } from '@shared/errors'
import type { Locator, Runtime, RuntimeState } from '@shared/transcripts'
import { useClients } from '@/engine/connection'
import { useEngine } from '@/engine/store'

interface Watched extends Result<'transcripts.watch'> {
  /** Rises whenever what was read before may be out of date. */
  revision: number
}

const UNWATCHED: Watched = { runtimes: [], indexing: false, revision: 0 }
const useWatches = create<Record<string, Watched>>(() => ({}))
/** A connection has one watch, which all who look share. */
const shared = new WeakMap<EngineClient, { users: number; stop: Unsubscribe }>()

function watch(host: string, client: EngineClient): Unsubscribe {
  function update(changes: Partial<Watched>, isNews = false): void {
    useWatches.setState(({ [host]: before = UNWATCHED }) => ({
      [host]: { ...before, ...changes, revision: before.revision + Number(isNews) },
    }))
  }
  const subscriptions = [
    client.closed.on(() => update({ runtimes: [], indexing: false })),
    client.on('transcripts.changed', () => update({}, true)),
    client.on('transcripts.runtimes', (news) => update(news)),
    client.on('transcripts.progress', ({ indexing, progress, problem }) =>
      update({ indexing, progress, problem }, !indexing),
    ),
  ]
  client.call('transcripts.watch', {}).then(
    ({ runtimes, indexing, progress, problem }) => update({ runtimes, indexing, progress, problem }, true),
    (error: unknown) => update({ problem: `Changes are not being followed. ${messageOf(error)}` }),
  )
  return () => {
    for (const unsubscribe of subscriptions) unsubscribe()
    client.notify('transcripts.unwatch', {})
  }
}

/** Has the engine follow conversations, and keep its index current, while `isWanted`. Returns the revision. */
export function useWatch(host: string, isWanted = true): number {
  const client = useClients((clients) => clients[host])
  useEffect(() => {
    if (!client || !isWanted) return undefined
    const held = shared.get(client) ?? { users: 0, stop: watch(host, client) }
    shared.set(client, held)
    held.users++
    return () => {
      if (--held.users > 0) return
      shared.delete(client)
      held.stop()
    }
  }, [host, client, isWanted])
  return useWatched(host, ({ revision }) => revision)
}

export function useWatched<Part>(host: string, pick: (watched: Watched) => Part): Part {
  return useWatches((watches) => pick(watches[host] ?? UNWATCHED))
}

const runtimeOf = ({ runtimes }: Watched, { provider, id }: Locator): Runtime | undefined =>
  runtimes.find((one) => one.provider === provider && one.id === id)

export function useRuntimeState(host: string, locator: Locator): RuntimeState {
  return useWatched(host, (watched) => runtimeOf(watched, locator)?.state ?? 'persisted')
}

export function useIsAsleep(host: string, locator: Locator): boolean {
  const sessionId = useWatched(host, (watched) => runtimeOf(watched, locator)?.sessionId)
  return useEngine(({ sessions }) => sessions[sessionId ?? '']?.asleep ?? false)
}

/** Changes ten times in a long build of the index, for those who show what it holds so far. */
export function useIndexedTenths(host: string): number {
  return useWatched(host, ({ progress }) =>
    progress && progress.total > 100 ? Math.floor((10 * progress.done) / progress.total) : 0,
  )
}
