// The report is offered only for news that the user was not there to see.
import { create } from 'zustand'
import { ableHosts } from '@/engine/backlog'
import { persist } from '@/engine/persist'
import { useEngine } from '@/engine/store'
import type { EngineState } from '@/engine/store'
import { watchPresence } from '@/ui/window-focus'

type Seen = Record<string, number>

/** How far each host's news needs no offer, by that host's own clock. */
export const useSeenNews = create<Seen>(() => ({}))

export const restoreSeenNews = (): Promise<void> => persist('backlog.seen', useSeenNews)

const newsOf = ({ hosts }: EngineState, host: string): number => hosts[host]?.backlog?.newsAt ?? 0

const hostsWithNews = (state: EngineState, seen: Seen): string[] =>
  ableHosts(state).filter((host) => newsOf(state, host) > (seen[host] ?? 0))

/** When the latest news came that is to be offered, or 0. */
export const missedNewsAt = (state: EngineState, seen: Seen): number =>
  Math.max(0, ...hostsWithNews(state, seen).map((host) => newsOf(state, host)))

export function seeAllNews(): void {
  const state = useEngine.getState()
  for (const host of hostsWithNews(state, useSeenNews.getState()))
    useSeenNews.setState({ [host]: newsOf(state, host) })
}

export function followNews(): void {
  const isUserHere = watchPresence()
  // What a host says first, also after a lost link, has happened unseen.
  const heard = new Set(ableHosts(useEngine.getState()))
  useEngine.subscribe((now, before) => {
    if (now.hosts === before.hosts) return
    for (const [host, { backlog, isConnected }] of Object.entries(now.hosts)) {
      if (!isConnected && before.hosts[host]?.isConnected) heard.delete(host)
      if (!backlog || backlog === before.hosts[host]?.backlog) continue
      const seen = useSeenNews.getState()[host] ?? 0
      const isWatched = heard.has(host) && before.hosts[host]?.backlog && isUserHere()
      // An offer that stands is not taken back by what follows it.
      if (isWatched && newsOf(before, host) <= seen && newsOf(now, host) > seen)
        useSeenNews.setState({ [host]: newsOf(now, host) })
      heard.add(host)
    }
  })
}
