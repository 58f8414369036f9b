import { execFileSync, spawnSync } from 'node:child_process'
import { statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '@playwright/test'
import { TestEngine } from '../e2e/support/engine'
import { until } from '../e2e/support/until'
import { ELECTRON, World, readProc } from '../e2e/support/world'
import { NEEDLE, writeConversations } from './conversations'

const COUNT = Number(process.env.MUSTER_BENCH_CONVERSATIONS ?? 10_000)

async function timed<Value>(work: () => Value | Promise<Value>): Promise<[number, Value]> {
  const start = performance.now()
  const value = await work()
  return [performance.now() - start, value]
}

async function median(work: () => unknown, rounds: number): Promise<number> {
  const times: number[] = []
  for (let round = 0; round < rounds; round++) times.push((await timed(work))[0])
  return times.sort((a, b) => a - b)[rounds >> 1] ?? NaN
}

const field = (pid: number, file: string, name: string) =>
  Number(new RegExp(`${name}:\\s+(\\d+)`).exec(readProc(pid, file))?.[1])

test(`${COUNT} stored conversations`, async () => {
  test.setTimeout(30 * 60_000)
  const world = new World()
  try {
    const bytes = writeConversations(world, COUNT)
    const baseline = (mode: string) =>
      timed(() =>
        execFileSync(ELECTRON, [join(import.meta.dirname, 'plain-index.mjs'), world.home, mode], {
          env: { ELECTRON_RUN_AS_NODE: '1', NODE_NO_WARNINGS: '1' },
        }),
      )
    const [parseMs] = await baseline('')
    const [plainMs] = await baseline(world.path('plain.db'))

    const engine = await TestEngine.start(world)
    const memoryBefore = field(engine.pid, 'status', 'VmRSS')
    const [pageMs, page] = await timed(() => engine.call('transcripts.discover', {}))
    expect(page.transcripts).toHaveLength(100)
    const [indexMs] = await timed(async () => {
      await engine.call('transcripts.watch', {})
      await until(
        () =>
          engine.messages.some(({ method, params }) => method === 'transcripts.progress' && !params.indexing),
        undefined,
        25 * 60_000,
      )
    })
    const extraMb = (field(engine.pid, 'status', 'VmHWM') - memoryBefore) / 1024
    expect(await engine.search(NEEDLE)).toHaveLength(Math.ceil(COUNT / 500))
    const searchMs = await median(() => engine.call('transcripts.search', { query: NEEDLE }), 21)
    const commonMs = await median(() => engine.call('transcripts.search', { query: 'the' }), 21)
    const grepMs = await median(
      () =>
        spawnSync('grep', ['-r', '-i', NEEDLE, world.home], {
          env: { PATH: '/usr/bin:/bin', LC_ALL: 'C' },
          stdio: ['ignore', 'pipe', 'ignore'],
        }),
      3,
    )
    await engine.stop()

    const next = await TestEngine.start(world)
    await next.call('transcripts.search', { query: '' })
    const readBefore = field(next.pid, 'io', 'rchar')
    const [restartMs] = await timed(() => next.search(NEEDLE))
    const reread = next.messages.filter(({ result }) => result?.progress).length
    const readMb = (field(next.pid, 'io', 'rchar') - readBefore) / 2 ** 20
    await next.stop()

    const seconds = (ms: number) => `${(ms / 1000).toFixed(1)} s`
    console.table({
      Corpus: `${(bytes / 2 ** 30).toFixed(2)} GB, index ${(statSync(world.path('data/index.db')).size / 2 ** 20).toFixed(0)} MB`,
      'First page, with no index': `${pageMs.toFixed(0)} ms`,
      Indexing: `${seconds(indexMs)}: ${(indexMs / plainMs).toFixed(2)} times the plain ${seconds(plainMs)} (parsing alone ${seconds(parseMs)})`,
      'Extra memory at the peak': `${extraMb.toFixed(0)} MB`,
      'Search, rare word': `${searchMs.toFixed(1)} ms: ${(grepMs / searchMs).toFixed(0)} times faster than grep's ${seconds(grepMs)}`,
      'Search, commonest word': `${commonMs.toFixed(1)} ms: ${(grepMs / commonMs).toFixed(0)} times faster`,
      Restart: `${restartMs.toFixed(0)} ms more, ${readMb.toFixed(1)} MB read`,
    })
    expect([reread, readMb < bytes / 2 ** 20 / 50]).toEqual([0, true])
  } finally {
    world.destroy()
  }
})
