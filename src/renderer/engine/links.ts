import { create } from 'zustand'
import type { EngineClient } from '@shared/client'
import type { HostStatus } from '@shared/remote-contract'
import { isBrowser } from '@/ui/desktop'
import { openSocket } from './browser/socket'
import { applyGathered } from './bursts'
import { follow, useClients } from './connection'
import { openPort } from './port'
import { ResendingClient } from './resending'
import { hostNames } from './selectors'
import { markStale } from './stale'
import { LOCAL, replaceHeld, useEngine, without } from './store'
import type { Wire, WireEvents } from './wire'

const FIRST_WAIT_MS = 250
const LONGEST_WAIT_MS = 5000
const RESEND_PATIENCE_MS = 120_000

/** The hosts in the settings, as the local engine sees its links to them. */
export const useHostStatuses = create<{ hosts: HostStatus[] }>(() => ({ hosts: [] }))

const linking = new Map<string, EngineClient | undefined>()
const failures = new Map<string, number>()

function isWanted(host: string): boolean {
  const { hosts } = useHostStatuses.getState()
  return host === LOCAL || hosts.some(({ name, state }) => name === host && state === 'connected')
}

function nextClient(host: string): Promise<EngineClient | undefined> {
  const lost = useClients.getState()[host]
  const { pid } = useEngine.getState().hosts[host]?.info ?? {}
  return new Promise((resolve) => {
    const finish = (client?: EngineClient): void => {
      unsubscribe()
      resolve(client)
    }
    const unsubscribe = useEngine.subscribe(({ hosts: { [host]: now } }) => {
      const client = useClients.getState()[host]
      if (now?.isConnected && client !== lost) finish(now.info.pid === pid ? client : undefined)
    })
    setTimeout(finish, RESEND_PATIENCE_MS)
  })
}

function forget(host: string): void {
  linking.get(host)?.close()
  useEngine.setState(({ hosts, projects, tasks, sessions }) => ({
    hosts: without(hosts, host),
    projects: replaceHeld(projects, host, []),
    tasks: replaceHeld(tasks, host, []),
    sessions: replaceHeld(sessions, host, []),
  }))
  useClients.setState((clients) => without(clients, host), true)
}

// By the settings and not by the statuses, from which a host is missing for a moment when it is edited.
useEngine.subscribe((now, before) => {
  if (now.hosts === before.hosts) return
  const wanted = hostNames(now)
  for (const host of hostNames(before)) if (!wanted.includes(host)) forget(host)
})

function takeStatuses({ hosts }: { hosts: HostStatus[] }): void {
  useHostStatuses.setState({ hosts })
  for (const { name } of hosts) link(name).catch(() => undefined)
}

/** Each host has a connection of its own, so none waits for another. A lost one is made again for as long as it is wanted. */
export async function link(host = LOCAL): Promise<void> {
  if (linking.has(host) || !isWanted(host)) return
  let wire: Wire | undefined
  const client = new ResendingClient(
    (message) => wire?.send(message),
    () => nextClient(host),
  )
  linking.set(host, client)
  client.closed.on(() => {
    wire?.close()
    linking.delete(host)
    applyGathered()
    markStale(host)
    const count = failures.get(host) ?? 0
    failures.set(host, count + 1)
    setTimeout(
      () => void link(host).catch(() => undefined),
      Math.min(LONGEST_WAIT_MS, FIRST_WAIT_MS * 2 ** count),
    )
  })

  try {
    const events: WireEvents = { receive: (message) => client.receive(message), closed: () => client.close() }
    wire = await (isBrowser ? openSocket(events) : openPort(host, events))
    if (host !== LOCAL) await client.call('hosts.join', { name: host })
    useClients.setState({ [host]: client })
    await follow(host, client)
    failures.delete(host)
    if (host !== LOCAL) return
    client.on('hosts.changed', takeStatuses)
    takeStatuses(await client.call('hosts.watch', {}))
  } catch (error) {
    wire?.close()
    client.close()
    throw error
  }
}
