import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'

const GATHER_MS = 2000
/** About 16 MB. */
const MOST_GATHERED_LINES = 10_000

let timer: NodeJS.Timeout | undefined
let gathered = 0
let gc: (() => void) | undefined

function collect(): void {
  clearTimeout(timer)
  timer = undefined
  gathered = 0
  if (!gc) setFlagsFromString('--expose-gc')
  ;(gc ??= runInNewContext('gc') as () => void)()
}

/** Schedules a garbage collection. V8 runs none in an idle worker, so freed lines would stay in memory. */
export function collectSoon(freedLines: number): void {
  gathered += freedLines
  if (gathered >= MOST_GATHERED_LINES) collect()
  else timer ??= setTimeout(collect, GATHER_MS).unref()
}
