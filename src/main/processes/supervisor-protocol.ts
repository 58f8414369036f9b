import type { TreeRecord } from './tree'

/** From the engine to its supervisor, one JSON line each. The end of the stream means the engine is gone. */
export type Order =
  | { type: 'watch'; tree: TreeRecord; spareList: readonly string[] }
  | { type: 'forget'; marker: string }
  | { type: 'deadline'; inMs: number }

/** From the supervisor, whenever it sees a tree change. */
export type Report = Pick<TreeRecord, 'marker' | 'noted' | 'foreground'>
