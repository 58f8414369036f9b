import { keyOf } from './system'
import type { ProcessInfo } from './system'
import type { TreeRecord } from './tree'

/** Tells which trees a new listing may concern. Most of what starts and ends on a machine belongs to none. */
export class News {
  private last = new Map<string, Pick<ProcessInfo, 'pid' | 'foregroundGroup'>>()
  private readonly orders = new Set<string>()

  get hasOrders(): boolean {
    return this.orders.size > 0
  }

  /** That tree is new, or its record is. */
  ordered(marker: string): void {
    this.orders.add(marker)
  }

  concerned(trees: TreeRecord[], processes: ProcessInfo[]): TreeRecord[] {
    const now = new Map(
      processes.map((info) => [keyOf(info), { pid: info.pid, foregroundGroup: info.foregroundGroup }]),
    )
    const [pids, serials, markers] = [new Set<number | undefined>(), new Set<number>(), new Set(this.orders)]
    for (const [key, { pid }] of this.last) if (!now.has(key)) pids.add(pid)
    for (const info of processes) {
      const before = this.last.get(keyOf(info))
      if (before && before.foregroundGroup === info.foregroundGroup) continue
      pids.add(info.pid).add(info.ppid).add(info.session)
      if (info.parentSerial !== undefined) serials.add(info.parentSerial)
      for (const marker of [info.marker() ?? [], info.enclosedBy?.() ?? []].flat())
        // Markers nest like paths.
        marker.split('/').forEach((_, index, parts) => markers.add(parts.slice(0, index + 1).join('/')))
    }
    this.last = now
    this.orders.clear()
    return trees.filter(
      ({ marker, root, noted }) =>
        markers.has(marker) ||
        [root ?? [], noted]
          .flat()
          .some(({ pid, serial }) => pids.has(pid) || (serial !== undefined && serials.has(serial))),
    )
  }
}
