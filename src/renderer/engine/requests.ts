import { create } from 'zustand'
import { allPages } from '@shared/client'
import type { EngineClient } from '@shared/client'
import type { AgentRequest } from '@shared/requests'
import type { Held } from './store'

/** Everything that agents wait on, oldest first. */
export const useRequests = create<{ requests: Held<AgentRequest>[] }>(() => ({ requests: [] }))

export function dropRequests(host: string): void {
  useRequests.setState(({ requests }) => ({ requests: requests.filter((request) => request.host !== host) }))
}

/** Lists a host's requests now and after each change, one listing at a time. */
export function followRequests(host: string, client: EngineClient): void {
  let isListing = false
  let isStale = false

  async function list(): Promise<void> {
    isStale = true
    if (isListing) return
    isListing = true
    try {
      while (isStale) {
        isStale = false
        const pages = await allPages((cursor) => client.call('requests.list', { cursor }))
        const own = pages.flatMap((page) => page.requests).map((request) => ({ ...request, host }))
        useRequests.setState(({ requests }) => ({
          requests: [...requests.filter((other) => other.host !== host), ...own].sort(
            (a, b) => a.createdAt - b.createdAt,
          ),
        }))
      }
    } catch {
      // The link has dropped, and the next one lists them again.
    }
    isListing = false
  }

  client.on('event', ({ type }) => void ((type === 'requests.updated' || type === 'reload') && list()))
  void list()
}
