import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { MiB } from '@shared/limits'

const GATHER_MS = 2000
/** About 6 MB. */
const MOST_GATHERED_LINES = 4000
const MOST_PASSED_BYTES = 2 * MiB

let timer: NodeJS.Timeout | undefined
let gathered = 0
let passedBytes = 0
type Collect = (options?: object) => void
let gc: Collect | undefined

/** A `last-resort` collection takes longer, and also gives the heap's empty pages back. */
function collect(flavor: 'regular' | 'last-resort', type = 'major'): void {
  if (!gc) setFlagsFromString('--expose-gc')
  ;(gc ??= runInNewContext('gc') as Collect)({ type, execution: 'sync', flavor })
}

/** Schedules a garbage collection. V8 runs none in an idle worker, so freed lines would stay in memory. */
export function collectSoon(freedLines: number): void {
  gathered += freedLines
  if (gathered >= MOST_GATHERED_LINES) {
    gathered = 0
    collect('regular')
  }
  timer = timer?.refresh() ?? setTimeout(collect, GATHER_MS, 'last-resort').unref()
}

/** For output that has passed through. V8 lets tens of megabytes of dead buffers gather, and their room is never given back. */
export function collectAfter(bytes: number): void {
  passedBytes += bytes
  if (passedBytes < MOST_PASSED_BYTES) return
  passedBytes = 0
  collect('regular', 'minor')
}
