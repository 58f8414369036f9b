import { randomUUID } from 'node:crypto'
import { Emitter } from '@shared/emitter'
import { MusterError, messageOf } from '@shared/errors'
import type { StopEvidence } from '@shared/model'
import { stopTree, worstEvidence } from './ladder'
import type { LadderOptions } from './ladder'
import { Ledger } from './ledger'
import { Supervisor } from './supervisor'
import type { Order } from './supervisor-protocol'
import { MARKER_VARIABLE, idOf, keyOf } from './system'
import type { ProcessId, ProcessSystem } from './system'
import { survey } from './tree'
import type { Survey, TreeRecord } from './tree'

const LEDGER_DELAY_MS = 250
/** How many earlier descendants to keep. Each report lists all live ones again, so only dead ones are dropped. */
const KEPT_NOTES = 200

export type StopOptions = Pick<LadderOptions, 'ask' | 'grace'>

/** A process tree under supervision, from just before its root starts until it is stopped or released. */
export interface Tree {
  /** Goes into the root's environment. */
  readonly env: Record<string, string>
  readonly record: Readonly<TreeRecord>
  /** A Windows console starts its program later, and gives no pid if that fails. A stop waits for it. */
  adopt(rootPid: number | Promise<number | undefined>): void
  /** Takes in a process that is started before the root, and is no descendant of it. */
  adoptCompanion(pid: number): void
  survey(): Promise<Survey>
  /** Concurrent calls share one attempt. */
  stop(options?: Partial<StopOptions>): Promise<StopEvidence>
  /** Ends supervision without a signal. */
  release(): void
}

interface Newcomer {
  pid: number
  note(id: ProcessId): void
}

export interface TreesOptions {
  engineId: string
  system: ProcessSystem
  supervisorScript: string
  ledgerPath: string
  spareList: () => readonly string[]
  log: (line: string) => void
}

/** Every tree that the engine has started. */
export class Trees {
  /** Fires with a tree's marker when a process joins or leaves it. */
  readonly changed = new Emitter<string>()
  /** The trees that were live when an earlier run ended. */
  readonly previousRun: readonly TreeRecord[]
  private readonly live = new Map<string, Tree & { record: TreeRecord }>()
  private readonly stopping = new Set<string>()
  private readonly supervisor: Supervisor
  private readonly ledger: Ledger
  private ledgerTimer: NodeJS.Timeout | undefined
  private deadline: number | undefined
  private isClosing = false
  /** The marker prefix of every tree that has an owner. It also finds what those trees left running after they ended. */
  private allOwned: string | undefined

  constructor(private readonly options: TreesOptions) {
    this.ledger = new Ledger(options.ledgerPath, options.system.bootId)
    this.previousRun = this.ledger.read()
    this.supervisor = new Supervisor(options.supervisorScript, () => this.currentOrders(), options.log)
    this.supervisor.reported.on(({ marker, noted, foreground }) => {
      const record = this.live.get(marker)?.record
      if (!record) return
      // The supervisor's report can be older than the engine's own listing, so it is merged in and removes nothing.
      const known = new Map([...record.noted.slice(-KEPT_NOTES), ...noted].map((id) => [keyOf(id), id]))
      record.noted = [...known.values()]
      if (!this.stopping.has(marker)) record.foreground = foreground
      this.saveSoon()
      this.changed.emit(marker)
    })
  }

  get system(): ProcessSystem {
    return this.options.system
  }

  /** Call before spawning: if the engine dies in between, the marker still finds the child. */
  open(label: string, reach: TreeRecord['reach'], ask: StopOptions['ask'], owner?: string): Tree {
    if (this.isClosing) throw new MusterError('failed', 'Muster is shutting down.')
    if (owner) this.allOwned ??= this.open('owned', 'everything', 'SIGTERM').record.marker
    const within = owner ? `${this.allOwned}/${owner}` : this.options.engineId
    const marker = `${within}/${label}/${randomUUID().slice(0, 8)}`
    return this.supervise({ marker, reach, noted: [], foreground: [] }, ask)
  }

  /** The live trees of one owner, or of all, and a record that also finds what their ended trees left behind. */
  ownedBy(owner?: string): { live: TreeRecord[]; everything: TreeRecord } | undefined {
    if (!this.allOwned) return undefined
    const marker = owner ? `${this.allOwned}/${owner}` : this.allOwned
    const live = Array.from(this.live.values(), ({ record }) => record).filter((record) =>
      record.marker.startsWith(`${marker}/`),
    )
    const noted = live.flatMap((record) => [record.root ?? [], record.noted].flat())
    return { live, everything: { marker, reach: 'everything', noted, foreground: [] } }
  }

  /** Ends what an earlier run left behind. */
  async sweepPreviousRun(): Promise<void> {
    await Promise.all(this.previousRun.map((record) => this.supervise(record, 'SIGHUP').stop()))
  }

  /** Has the supervisor kill this process if it still runs after `ms`. */
  setDeadline(ms: number): void {
    this.deadline = performance.now() + ms
    this.supervisor.send({ type: 'deadline', inMs: ms })
  }

  /** Refuses new trees and stops the rest. */
  async stopAll(): Promise<StopEvidence> {
    this.isClosing = true
    return worstEvidence(await Promise.all(Array.from(this.live.values(), (tree) => tree.stop())))
  }

  async close(): Promise<void> {
    this.save()
    await this.supervisor.dismiss()
  }

  private supervise(record: TreeRecord, ask: StopOptions['ask']): Tree {
    const { system, spareList } = this.options
    const { marker } = record
    let adopted: Promise<void> = Promise.resolve()
    let stopped: Promise<StopEvidence> | undefined
    /** What was started but could not be looked up, and so cannot be seen gone. */
    const unknown = new Set<Newcomer>()

    const announce = (): void => {
      if (this.live.has(marker)) this.supervisor.send({ type: 'watch', tree: record, spareList: spareList() })
      this.saveSoon()
    }
    const identify = async (newcomer: Newcomer): Promise<void> => {
      try {
        if (!(newcomer.pid > 0)) throw new Error('That is no process id.')
        const child = await system.find(newcomer.pid)
        // At a later try, its pid may have gone to another child of the engine.
        const isOurs = child?.ppid === process.pid && (!unknown.has(newcomer) || child.marker() === marker)
        if (isOurs) newcomer.note(idOf(child))
        unknown.delete(newcomer)
        announce()
      } catch (error) {
        unknown.add(newcomer)
        this.options.log(`Could not identify process ${newcomer.pid}: ${messageOf(error)}`)
      }
    }
    const takeIn = (pid: number | Promise<number | undefined>, note: Newcomer['note']): void => {
      const enclose = async (started: number | undefined): Promise<void> => {
        if (started === undefined) return
        if (started > 0) system.enclosures?.add(marker, started)
        await identify({ pid: started, note })
      }
      const noted = typeof pid === 'number' ? enclose(pid) : pid.then(enclose)
      adopted = adopted.then(() => noted)
    }
    const stop = async (options: Partial<StopOptions>): Promise<StopEvidence> => {
      this.stopping.add(marker)
      await adopted
      await Promise.all(Array.from(unknown, identify))
      const seen = await stopTree(record, { system, spareList: spareList(), ask, ...options })
      const evidence = unknown.size > 0 ? 'unverified' : seen
      this.stopping.delete(marker)
      // A tree that may still be running stays supervised, and the next stop tries again.
      if (evidence === 'unverified') stopped = undefined
      else tree.release()
      return evidence
    }
    const tree = {
      record,
      env: { [MARKER_VARIABLE]: marker },
      adopt: (pid: number | Promise<number | undefined>): void => takeIn(pid, (id) => (record.root = id)),
      adoptCompanion: (pid: number): void =>
        takeIn(pid, (id) => {
          record.since ??= id.start
          record.noted.push(id)
        }),
      survey: async (): Promise<Survey> => survey({ ...record }, await system.list(), spareList()),
      stop: (options: Partial<StopOptions> = {}): Promise<StopEvidence> => (stopped ??= stop(options)),
      release: (): void => {
        system.enclosures?.release(marker)
        if (this.live.delete(marker)) this.supervisor.send({ type: 'forget', marker })
        this.saveSoon()
      },
    }
    this.live.set(marker, tree)
    announce()
    return tree
  }

  private currentOrders(): Order[] {
    const spareList = this.options.spareList()
    const orders = Array.from(this.live.values(), ({ record }): Order => ({
      type: 'watch',
      tree: record,
      spareList,
    }))
    if (this.deadline !== undefined)
      orders.push({ type: 'deadline', inMs: this.deadline - performance.now() })
    return orders
  }

  private saveSoon(): void {
    this.ledgerTimer ??= setTimeout(() => this.save(), LEDGER_DELAY_MS).unref()
  }

  private save(): void {
    clearTimeout(this.ledgerTimer)
    this.ledgerTimer = undefined
    try {
      this.ledger.write(Array.from(this.live.values(), ({ record }) => record))
    } catch (error) {
      this.options.log(`Could not record the running processes: ${messageOf(error)}`)
    }
  }
}
