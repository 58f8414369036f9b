// The supervisor process: notes each tree's descendants, and ends the trees if the engine cannot.
import { LIMITS } from '@shared/limits'
import { hostSystem } from './host-system'
import { stopTree } from './ladder'
import { LineSplitter } from './lines'
import { News } from './news'
import type { Order, Report } from './supervisor-protocol'
import { survey } from './tree'
import type { TreeRecord } from './tree'

/** A build forks without pause, and must not keep this process busy for more than a fifth of the time. */
const REST_PER_LOOK = 4

const system = hostSystem()
const enginePid = Number(process.argv[2])
const engine = system.find(enginePid).catch(() => undefined)
const trees = new Map<string, TreeRecord>()
let spareList: readonly string[] = []
let isEnding = false
const news = new News()
let lastGeneration: string | undefined

async function endEverything(): Promise<void> {
  if (isEnding) return
  isEnding = true
  await Promise.all(
    Array.from(trees.values(), (tree) => stopTree(tree, { system, spareList, ask: 'SIGHUP' })),
  )
  for (const marker of trees.keys()) system.enclosures?.release(marker)
  system.enclosures?.tidy?.()
  process.exit(0)
}

async function killStuckEngine(): Promise<void> {
  const [then, now] = await Promise.all([engine, system.find(enginePid)])
  if (!isEnding && then && then.start === now?.start) await system.signal(enginePid, 'SIGKILL')
}

/** Leaves out records that merely group other trees by marker, since those have no processes of their own. */
const startedTrees = (): TreeRecord[] => [...trees.values()].filter(({ root, since }) => root ?? since)

async function noteDescendants(): Promise<void> {
  // A shell can bring a job to the foreground without starting anything, but only if it has one.
  const shells = [...trees.values()].flatMap(({ reach, root, noted }) =>
    reach === 'foreground' && root && noted.length > 1 ? root.pid : [],
  )
  const generation = system.generation?.()
  if (generation && generation === lastGeneration && !news.hasOrders && shells.length === 0) return
  lastGeneration = generation
  const processes = await system.glance(shells)
  if (isEnding) return
  for (const tree of news.concerned(startedTrees(), processes)) {
    const describe = (): string =>
      JSON.stringify({ marker: tree.marker, noted: tree.noted, foreground: tree.foreground } satisfies Report)
    const before = describe()
    survey(tree, processes, [])
    const isEngineReading = process.stdout.writableLength < LIMITS.messageBytes
    if (describe() !== before && isEngineReading) process.stdout.write(`${describe()}\n`)
  }
}

/** Orders arrive on descriptor 0, which therefore ends the wait too. */
function noteAtNextFork(): void {
  if (isEnding) return
  try {
    const pids = startedTrees().flatMap(({ noted }) => noted.map(({ pid }) => pid))
    system.waitForFork?.(pids, 0, system.glanceIntervalMs)
    setImmediate(keepNoting)
  } catch {
    setTimeout(keepNoting, system.glanceIntervalMs)
  }
}

function keepNoting(): void {
  const beganAt = performance.now()
  const noting = startedTrees().length > 0 && !isEnding ? noteDescendants() : Promise.resolve()
  const rest = (): unknown =>
    system.waitForFork
      ? setTimeout(
          noteAtNextFork,
          Math.min(system.glanceIntervalMs, (performance.now() - beganAt) * REST_PER_LOOK),
        )
      : setTimeout(keepNoting, system.glanceIntervalMs)
  void noting.catch(() => undefined).then(rest)
}

function obey(order: Order): void {
  if (order.type === 'watch') {
    trees.set(order.tree.marker, order.tree)
    system.enclosures?.share(order.tree.marker)
    spareList = order.spareList
    news.ordered(order.tree.marker)
  } else if (order.type === 'forget') {
    trees.delete(order.marker)
    system.enclosures?.release(order.marker)
    system.enclosures?.tidy?.()
  } else {
    setTimeout(() => void killStuckEngine().finally(() => void endEverything()), order.inMs)
  }
}

// A logout signals every process at once, and this one has to outlast the engine.
for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => undefined)
process.stdout.on('error', () => undefined)

const lines = new LineSplitter(LIMITS.messageBytes, (line) => obey(JSON.parse(line) as Order))
process.stdin.on('data', (chunk: Buffer) => lines.push(chunk))
process.stdin.on('end', () => void endEverything()).on('error', () => void endEverything())
keepNoting()
