import { z } from 'zod'
import { MusterError } from '@shared/errors'
import type { StopEvidence, Task, TaskProcess } from '@shared/model'
import type { Listener } from '@shared/preview-contract'
import { oneLine } from '@shared/text'
import { stopTree, worstEvidence } from '../processes/ladder'
import { idOf, keyOf } from '../processes/system'
import type { ProcessId, ProcessInfo, ProcessSystem } from '../processes/system'
import { survey, treeRecordSchema } from '../processes/tree'
import type { TreeRecord } from '../processes/tree'
import type { Trees } from '../processes/trees'
import type { Meter } from '../processes/meter'
import type { Records } from '../store/records'
import type { Store } from '../store/store'
import { isAgentItself, listenersOf } from './listeners'

const MOST_LISTED = 1000
const COMMAND_LENGTH = 300
/** A CPU figure over a longer time than this would not be about now. */
const LONGEST_SAMPLE_MS = 15_000

/** A session's tree. It is remembered after the session, for as long as anything of it lives. */
const knownTreeSchema = z.object({ sessionId: z.string(), bootId: z.string(), record: treeRecordSchema })
type KnownTree = z.infer<typeof knownTreeSchema>

interface Member {
  info: ProcessInfo
  sessionId: string
  isLeft: boolean
}

export interface ProcessServices {
  system: ProcessSystem
  meter: Meter
  spareList: () => readonly string[]
  liveTree: (sessionId: string) => TreeRecord | undefined
  ownedBy: Trees['ownedBy']
}

/**
 * A killed engine has stored only the marker of a session's tree, which finds nothing on Windows once the job has
 * gone, and no program that hides its environment. What that engine had noted is in its ledger.
 */
export function recallTrees(store: Store, { previousRun }: Trees, taskId: string): void {
  const known = store.records('process_trees', knownTreeSchema).of(taskId)
  for (const record of previousRun) {
    const tree = known.get(record.marker)
    try {
      if (tree) known.set(record.marker, { ...tree, record })
    } catch {
      // A full disk must not keep the engine from starting.
    }
  }
}

/** What runs for a task, including what its ended sessions left. It measures only when asked. */
export class SessionProcesses {
  private readonly known: Records<KnownTree>
  private samples = new Map<string, { at: number; cpuMs: number }>()

  constructor(
    private readonly store: Store,
    private readonly services: ProcessServices,
  ) {
    this.known = store.records('process_trees', knownTreeSchema)
    // At the start, so that its marker is known even if the engine is killed; at the end, for all that was noted.
    store.lifetime.own(
      store.log.appended.on((change) => {
        if (change.type !== 'session.updated') return
        const { id: sessionId, taskId, stop } = change.session
        const record = services.liveTree(sessionId)
        if (!taskId || !record) return
        const known = this.known.of(taskId)
        if (stop && record.noted.length === 0) known.delete(record.marker)
        else if (stop ?? !known.get(record.marker))
          known.set(record.marker, { sessionId, record, bootId: services.system.bootId })
      }),
    )
  }

  async list(taskId: string): Promise<TaskProcess[]> {
    const { meter } = this.services
    const members = (await this.members(taskId)).slice(0, MOST_LISTED)
    const pids = members.map(({ info }) => info.pid)
    if (pids.length === 0) return []
    const [usage, ports] = await Promise.all([meter.usage(pids), meter.ports(pids)])
    const at = performance.now()
    this.samples = new Map([...this.samples].filter(([, sample]) => at - sample.at < LONGEST_SAMPLE_MS))

    return members.map(({ info, sessionId, isLeft }) => {
      const { cpuMs = 0, memoryBytes = 0 } = usage.get(info.pid) ?? {}
      const before = this.samples.get(keyOf(info))
      this.samples.set(keyOf(info), { at, cpuMs })
      return {
        pid: info.pid,
        start: info.start,
        ppid: info.ppid,
        name: info.name,
        command: oneLine(info.argv().join(' '), COMMAND_LENGTH),
        sessionId,
        isLeft,
        cpuPercent: before && Math.max(0, (100 * (cpuMs - before.cpuMs)) / (at - before.at)),
        memoryBytes,
        ports: [...new Set(ports.filter(([pid]) => pid === info.pid).map(([, port]) => port))].sort(
          (a, b) => a - b,
        ),
      }
    })
  }

  /** Cheap enough to be asked every second. What Muster itself runs, such as a check, serves nothing to look at. */
  async listeners(task: Task): Promise<Listener[]> {
    const { system, meter, liveTree } = this.services
    const trees = this.treesOf(task.id)
    if (trees.length === 0) return []
    const noted = trees.flatMap(({ sessionId, record }) => (liveTree(sessionId) ?? record).noted)
    const members = this.ofSessions(task.id, await system.glance(noted.map(({ pid }) => pid)))
    const all = members.map(({ info }) => info)
    const ports = all.length > 0 ? await meter.ports(all.slice(0, MOST_LISTED).map(({ pid }) => pid)) : []
    const servers = members.filter(
      ({ info, sessionId }) =>
        ports.some(([pid]) => pid === info.pid) &&
        !isAgentItself(info, all, this.store.sessions.find(sessionId)),
    )
    return listenersOf(
      servers.map(({ info }) => info),
      ports,
      task.ports,
    )
  }

  /** Ends one process of a task, with its descendants. The user has named it, so nothing is spared. */
  async stop(taskId: string, wanted: ProcessId): Promise<StopEvidence> {
    const member = (await this.members(taskId)).find(({ info }) => keyOf(info) === keyOf(wanted))
    if (!member)
      throw new MusterError('not_found', `Process ${wanted.pid} has ended, or is not one of this task's.`)
    const tree: TreeRecord = {
      marker: keyOf(wanted),
      reach: 'everything',
      root: idOf(wanted),
      noted: [],
      foreground: [],
    }
    return stopTree(tree, { system: this.services.system, spareList: [], ask: 'SIGTERM' })
  }

  /** Ends what a task's ended shells left running, apart from spared programs. */
  async stopLeftovers(taskId: string): Promise<StopEvidence> {
    const { system, spareList } = this.services
    const stops = this.treesOf(taskId).map(({ record }) =>
      stopTree({ ...record, reach: 'everything' }, { system, spareList: spareList(), ask: 'SIGTERM' }),
    )
    return worstEvidence(await Promise.all(stops))
  }

  /** Ends what Muster itself runs for one task or for all: git with its hooks and filters, checks, and what they left. */
  async stopOwnWork(taskId?: string): Promise<StopEvidence> {
    const { system, spareList, ownedBy } = this.services
    const tree = ownedBy(taskId)?.everything
    return tree ? stopTree(tree, { system, spareList: spareList(), ask: 'SIGTERM' }) : 'clean'
  }

  private ownWork(taskId: string, processes: ProcessInfo[]): Member[] {
    const owned = this.services.ownedBy(taskId)
    if (!owned) return []
    const found = (record: TreeRecord): ProcessInfo[] => survey({ ...record }, processes, []).targets
    const running = owned.live.map(found)
    const isRunning = new Set(running.flat())
    // A git that has started nothing is gone in a moment, and would only make the list flicker.
    const isShown = new Set(running.filter((tree) => tree.length > 1 || tree[0]?.name !== 'git').flat())
    return found(owned.everything)
      .filter((info) => isShown.has(info) || !isRunning.has(info))
      .map((info) => ({ info, sessionId: '', isLeft: !isRunning.has(info) }))
  }

  private treesOf(taskId: string): KnownTree[] {
    return this.known
      .of(taskId)
      .all()
      .filter((tree) => tree.bootId === this.services.system.bootId)
  }

  private async members(taskId: string): Promise<Member[]> {
    const processes = await this.services.system.list()
    return [...this.ofSessions(taskId, processes), ...this.ownWork(taskId, processes)]
  }

  private ofSessions(taskId: string, processes: ProcessInfo[]): Member[] {
    return this.treesOf(taskId).flatMap(({ sessionId, record: saved }) => {
      const live = this.services.liveTree(sessionId)
      const { root, targets, exempt } = survey(
        { ...(live?.marker === saved.marker ? live : saved) },
        processes,
        [],
      )
      const all = [...targets, ...exempt]
      if (all.length === 0 && live?.marker !== saved.marker) this.known.of(taskId).delete(saved.marker)
      return all.map((info) => ({ info, sessionId, isLeft: !root }))
    })
  }
}
