import { z } from 'zod'
import { Lineage } from './lineage'
import { isSpared } from './spare-list'
import { idOf, keyOf } from './system'
import type { ProcessId, ProcessInfo } from './system'

const processIdSchema = z.object({ pid: z.number(), start: z.number(), serial: z.number().optional() })

/** All that is known of one tree: enough for another process, or a later run, to end it. */
export const treeRecordSchema = z.object({
  marker: z.string(),
  /** A plain shell takes only its foreground job with it; the rest gets a terminal's usual hang-up. */
  reach: z.enum(['everything', 'foreground']),
  root: processIdSchema.optional(),
  /** When its first process started, if that was not the root. */
  since: z.number().optional(),
  /** Descendants seen so far, so that one is still found after it loses both its parent and its marker. */
  noted: z.array(processIdSchema),
  foreground: z.array(processIdSchema),
})
export type TreeRecord = z.infer<typeof treeRecordSchema>

export interface Survey {
  root?: ProcessInfo
  /** What a stop must end. */
  targets: ProcessInfo[]
  /** What belongs to the tree but outlives a stop: spared, or detached from a shell. */
  exempt: ProcessInfo[]
}

/** Every tree is surveyed in the same listing. */
const lineages = new WeakMap<ProcessInfo[], Lineage>()

function among(ids: ProcessId[]): (info: ProcessInfo) => boolean {
  const starts = new Map(ids.map(({ pid, start }) => [pid, start]))
  return (info) => starts.get(info.pid) === info.start
}

/** Finds a tree's processes by ancestry, by marker or enclosure, and from `tree.noted`, which it also updates. */
export function survey(tree: TreeRecord, processes: ProcessInfo[], spareList: readonly string[]): Survey {
  const lineage = lineages.get(processes) ?? new Lineage(processes)
  lineages.set(processes, lineage)
  const root = processes.find(among(tree.root ? [tree.root] : []))
  const isNoted = among(tree.noted)
  const couldBeMarked = (info: ProcessInfo): boolean => info.start >= (tree.since ?? tree.root?.start ?? 0)
  // Markers nest like paths: `a/b` marks a tree inside the tree `a`.
  const isWithin = (marker?: string): boolean => `${marker}/`.startsWith(`${tree.marker}/`)
  // An enclosure is proof whatever the start time, which on Windows follows a clock that can be set back.
  const isMarked = (info: ProcessInfo): boolean =>
    (couldBeMarked(info) && isWithin(info.marker())) || Boolean(info.enclosedBy?.().some(isWithin))
  const seeds = processes.filter((info) => info === root || isNoted(info) || isMarked(info))
  const orphans = [tree.root ?? [], tree.noted].flat().flatMap((id) => lineage.leftBy(id))
  const members = [...lineage.withDescendants([...seeds, ...orphans])]
  const spared = lineage.withDescendants(
    members.filter((info) => info !== root && spareList.length > 0 && isSpared(info, spareList)),
  )
  tree.noted = members.map(idOf)

  let targets = members.filter((info) => !spared.has(info))
  if (tree.reach === 'foreground') {
    const job = root
      ? members.filter(
          (info) => info !== root && info.group !== root.group && info.group === root.foregroundGroup,
        )
      : members.filter(among(tree.foreground))
    const attached = lineage.withDescendants(job)
    tree.foreground = [...attached].map(idOf)
    targets = targets.filter((info) => info === root || attached.has(info))
  }
  const isTarget = new Set(targets.map(keyOf))
  return { root, targets, exempt: members.filter((info) => !isTarget.has(keyOf(info))) }
}
