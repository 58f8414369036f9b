import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'

const GATHER_MS = 2000

let timer: NodeJS.Timeout | undefined
let collect: (() => void) | undefined

/** A worker that has gone quiet never collects by itself, so what it has let go of would stay resident. */
export function collectSoon(): void {
  timer ??= setTimeout(() => {
    timer = undefined
    if (!collect) setFlagsFromString('--expose-gc')
    ;(collect ??= runInNewContext('gc') as () => void)()
  }, GATHER_MS).unref()
}
