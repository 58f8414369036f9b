import type { Unsubscribe } from '@shared/emitter'
import { MiB } from '@shared/limits'
import { survey } from '../processes/tree'
import type { Store } from '../store/store'
import type { ProcessServices } from './session-processes'

const DEFAULT_INTERVAL_MS = 30_000
/** A warning is redrawn only for a change of this size. */
const STEP_BYTES = 16 * MiB

/** Marks sessions whose processes together use more memory than the user allows. It never stops one. */
export function watchMemory(
  store: Store,
  { system, meter, liveTree }: ProcessServices,
  limitMb: () => number,
): Unsubscribe {
  async function check(): Promise<void> {
    const limit = limitMb() * MiB
    const sessions = store.sessions.all().filter(({ state }) => state !== 'exited')
    const processes = limit > 0 && sessions.length > 0 ? await system.list() : []
    const trees = sessions.map(({ id }) => {
      const record = liveTree(id)
      const { targets = [], exempt = [] } = record ? survey({ ...record }, processes, []) : {}
      const members = [...targets, ...exempt]
      // The true share is costly to read.
      const mayBeOver = members.reduce((sum, { mostBytes = Infinity }) => sum + mostBytes, 0) > limit
      return { id, pids: mayBeOver ? members.map(({ pid }) => pid) : [] }
    })
    const all = trees.flatMap(({ pids }) => pids)
    const usage = all.length > 0 ? await meter.usage(all) : undefined
    for (const { id, pids } of trees) {
      const bytes = pids.reduce((sum, pid) => sum + (usage?.get(pid)?.memoryBytes ?? 0), 0)
      const memoryOverLimit = bytes > limit ? Math.ceil(bytes / STEP_BYTES) * STEP_BYTES : undefined
      if (store.sessions.find(id)?.exit === undefined) store.sessions.observe(id, { memoryOverLimit })
    }
  }

  // A check that fails says nothing, and the next one tries again.
  const timer = setInterval(
    () => void check().catch(() => undefined),
    Number(process.env.MUSTER_MEMORY_CHECK_MS) || DEFAULT_INTERVAL_MS,
  )
  return () => clearInterval(timer)
}
