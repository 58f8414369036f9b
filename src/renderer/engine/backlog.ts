import type { EngineClient } from '@shared/client'
import type { Task } from '@shared/model'
import { LOCAL, updateHost } from './store'
import type { EngineState, Held } from './store'

export function followBacklog(host: string, client: EngineClient): void {
  const look = (): void =>
    void client.call('backlog.status', {}).then(
      (backlog) => updateHost(host, { backlog }),
      () => updateHost(host, { backlog: undefined }),
    )
  client.on('event', ({ type }) => {
    if (type === 'backlog.updated' || type === 'reload') look()
  })
  look()
}

/** Each host has an order of its own, and this machine's comes first. */
export function byRank(a: Held<Task>, b: Held<Task>): number {
  if (a.host === b.host) return (a.rank ?? 0) - (b.rank ?? 0)
  return a.host === LOCAL || (b.host !== LOCAL && a.host < b.host) ? -1 : 1
}

/** Those that are connected, and recent enough to have a backlog. */
export const ableHosts = ({ hosts }: Pick<EngineState, 'hosts'>): string[] =>
  Object.keys(hosts).filter((host) => hosts[host]?.isConnected && hosts[host].backlog)

export interface BacklogSummary {
  waiting: number
  /** Hosts on which tasks wait, and which are not paused. */
  running: string[]
  paused: string[]
  /** These two are of the hosts on which tasks wait. */
  working: number
  slots: number
}

/** The backlogs of all hosts, as one. */
export function backlogOf(state: Pick<EngineState, 'hosts' | 'tasks'>): BacklogSummary {
  const { hosts, tasks } = state
  const all = Object.values(tasks)
  const waiting = all.filter(({ stage }) => stage === 'backlog')
  const able = ableHosts(state)
  const inUse = able.filter((host) => waiting.some((task) => task.host === host))
  return {
    waiting: waiting.length,
    running: inUse.filter((host) => !hosts[host]?.backlog?.pause),
    paused: able.filter((host) => hosts[host]?.backlog?.pause),
    working: all.filter(
      ({ stage, isParked, host }) => stage === 'working' && !isParked && inUse.includes(host),
    ).length,
    slots: inUse.reduce((sum, host) => sum + (hosts[host]?.settingsFile.settings.maxWorking ?? 0), 0),
  }
}

export function slotsInUse(state: Pick<EngineState, 'hosts' | 'tasks'>): string {
  const { working, slots } = backlogOf(state)
  return slots > 0 ? `${working}/${slots} ${slots === 1 ? 'slot' : 'slots'}` : ''
}
