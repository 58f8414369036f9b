import { create } from 'zustand'
import { allPages } from '@shared/client'
import type { EngineClient } from '@shared/client'
import type { Change, EngineEvent } from '@shared/model'
import { isBrowser } from '@/ui/desktop'
import { followBacklog } from './backlog'
import { takeChange } from './bursts'
import { heldTask } from './older-tasks'
import { followRequests } from './requests'
import { ResendingClient } from './resending'
import { followSchedules } from './schedules'
import { LOCAL, applyChange, replaceHeld, updateHost, useEngine } from './store'

/** The live client of each host. A new link replaces it, which makes the panes attach again. */
export const useClients = create<Record<string, EngineClient>>(() => ({}))

/** Stands for a host that has not answered yet, and refuses every call. */
const UNLINKED = new ResendingClient(
  () => undefined,
  async () => undefined,
)
UNLINKED.close()

export function engineOf({ host }: { host: string } = { host: LOCAL }): EngineClient {
  return useClients.getState()[host] ?? UNLINKED
}

export async function refreshProviders(host = LOCAL, refresh = true): Promise<void> {
  const { providers, problem } = await engineOf({ host }).call('providers.list', { refresh })
  updateHost(host, { providers, environmentProblem: problem })
}

/** Which agents exist is known at once. Their versions take a moment, and nothing waits for those. */
async function findProviders(host: string, client: EngineClient): Promise<void> {
  updateHost(host, { providers: (await client.call('providers.list', { quick: true })).providers })
  await refreshProviders(host, false)
}

function followLife(host: string, client: EngineClient): void {
  const look = (): void =>
    void client.call('engine.status', {}).then(
      ({ mode, isRetiring }) => updateHost(host, { life: { mode, isRetiring } }),
      () => undefined,
    )
  client.on('engine.changed', look)
  look()
}

/** Lists everything, then keeps it current from the change log. */
export async function follow(host: string, client: EngineClient): Promise<void> {
  let duringLoad: Change[] | undefined

  async function load(): Promise<void> {
    const missed: Change[] = (duringLoad = [])
    const [info, settingsFile, projects, tasks, sessions] = await Promise.all([
      client.call('initialize', { client: { name: isBrowser ? 'Browser' : 'Window', version: '' } }),
      client.call('settings.get', {}),
      allPages((cursor) => client.call('projects.list', { cursor })),
      allPages((cursor) => client.call('tasks.list', { cursor })),
      allPages((cursor) => client.call('sessions.list', { cursor })),
    ])
    duringLoad = undefined
    useEngine.setState((before) => {
      const listed = {
        hosts: { ...before.hosts, [host]: { ...before.hosts[host], info, settingsFile, isConnected: true } },
        projects: replaceHeld(
          before.projects,
          host,
          projects.flatMap((page) => page.projects),
        ),
        tasks: replaceHeld(
          before.tasks,
          host,
          tasks.flatMap((page) => page.tasks).map((task) => heldTask(task, host)),
        ),
        sessions: replaceHeld(
          before.sessions,
          host,
          sessions.flatMap((page) => page.sessions),
        ),
      }
      return missed.reduce((state, change) => ({ ...state, ...applyChange(state, host, change) }), listed)
    })
  }

  async function receive(event: EngineEvent): Promise<void> {
    if (event.type === 'reload') return load()
    if (event.type === 'settings.updated') {
      updateHost(host, { settingsFile: await client.call('settings.get', {}) })
      return refreshProviders(host, false)
    }
    if (duringLoad) duringLoad.push(event)
    else takeChange(host, event)
  }

  // If the link drops meanwhile, the next one loads everything again.
  client.on('event', (event) => void receive(event).catch(() => undefined))
  await Promise.all([client.call('events.subscribe', {}), load()])
  followRequests(host, client)
  followLife(host, client)
  followBacklog(host, client)
  followSchedules(host, client)
  void findProviders(host, client).catch(() => undefined)
}
