import { setTimeout } from 'node:timers/promises'
import type { StopEvidence } from '@shared/model'
import { keyOf } from './system'
import type { ProcessInfo, ProcessSystem, StopSignal } from './system'
import { survey } from './tree'
import type { Survey, TreeRecord } from './tree'

export interface Clock {
  now(): number
  sleep(ms: number): Promise<void>
}
const realClock: Clock = { now: () => performance.now(), sleep: (ms) => setTimeout(ms) }

export interface Grace {
  askMs: number
  termMs: number
  killMs: number
}

/** 6 s in all, which leaves room inside the 10 s that a shutdown may take. */
const POSIX_GRACE: Grace = { askMs: 1500, termMs: 3000, killMs: 1500 }
/** Windows has no SIGTERM: the polite request and the force are all there is. */
const WINDOWS_GRACE: Grace = { askMs: 1500, termMs: 0, killMs: 1500 }
const POLL_MS = 25

export interface LadderOptions {
  system: ProcessSystem
  spareList: readonly string[]
  /** The polite request: a signal for the root alone, or an action such as closing its input. */
  ask: StopSignal | (() => void)
  grace?: Grace
  clock?: Clock
}

/** Ends a tree: ask, SIGTERM, SIGKILL. A signal goes only to a process just seen with its start time. */
export async function stopTree(tree: TreeRecord, options: LadderOptions): Promise<StopEvidence> {
  const { system, spareList, ask, clock = realClock } = options
  const grace = options.grace ?? (system.platform === 'win32' ? WINDOWS_GRACE : POSIX_GRACE)
  const look = async (): Promise<Survey> => survey(tree, await system.list(), spareList)

  /** Signals each target once, newcomers included, until none is left or the time is up. */
  async function sweep(
    signal: StopSignal,
    ms: number,
    only?: (info: ProcessInfo) => boolean,
  ): Promise<boolean> {
    const deadline = clock.now() + ms
    const signalled = new Set<string>()
    for (let isLate = false; ; isLate = clock.now() >= deadline) {
      let { targets } = await look()
      // A listing is not atomic: a process can fork and exit while it is taken.
      if (targets.length === 0) ({ targets } = await look())
      if (targets.length === 0) return true
      if (isLate) return false
      const fresh = targets.filter((info) => only?.(info) !== false && !signalled.has(keyOf(info)))
      for (const info of fresh) signalled.add(keyOf(info))
      await Promise.all(fresh.map((info) => system.signal(info.pid, signal)))
      await clock.sleep(POLL_MS)
    }
  }

  async function askRoot(root: ProcessInfo): Promise<void> {
    if (typeof ask === 'function') ask()
    else await system.signal(root.pid, ask)
    const deadline = clock.now() + grace.askMs
    while (clock.now() < deadline && (await system.find(root.pid))?.start === root.start)
      await clock.sleep(POLL_MS)
  }

  try {
    const { root } = await look()
    if (root) await askRoot(root)
    // To many programs a second SIGTERM means "skip the clean-up".
    const isUnasked = (info: ProcessInfo): boolean => ask !== 'SIGTERM' || info.pid !== root?.pid
    if (await sweep('SIGTERM', grace.termMs, isUnasked)) return 'clean'
    return (await sweep('SIGKILL', grace.killMs)) ? 'forced' : 'unverified'
  } catch {
    // The process listing failed, so the stop cannot be verified, and killing blindly could hit a reused pid.
    return 'unverified'
  }
}

export function worstEvidence(results: StopEvidence[]): StopEvidence {
  return (['unverified', 'forced'] as const).find((evidence) => results.includes(evidence)) ?? 'clean'
}
