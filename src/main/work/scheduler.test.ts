import { setImmediate as settle } from 'node:timers/promises'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { z } from 'zod'
import { Scheduler } from './scheduler'
import type { Row, Steps } from './workflow'

/** Counts to three, one effect at a time, with a wait for the time 1,000 before the last. */
const counting: Steps<{ count: number; isDue: boolean }, { type: 'counted' }, 'finished'> = {
  kind: 'check',
  schema: z.object({ count: z.number(), isDue: z.boolean() }),
  step(state, { type }) {
    if (type === 'counted')
      return state.count === 2 ? { result: 'finished' } : { state: { ...state, count: state.count + 1 } }
    return { state: { ...state, isDue: state.isDue || type === 'timer' } }
  },
  plan: ({ count, isDue }) => (count === 2 && !isDue ? { wakeAt: 1000 } : 'perform'),
  describe: ({ count }) => ({ text: `At ${count}.` }),
}

function rig() {
  const rows = new Map<string, Row>()
  const time = { now: 0, timers: new Set<{ at: number; callback: () => void }>() }
  const seen = {
    isDiskFull: false,
    done: [] as number[],
    results: [] as unknown[],
    open: new Set<() => void>(),
  }
  const write = (work: () => unknown) => {
    if (seen.isDiskFull) throw new Error('The disk is full.')
    work()
  }

  function boot() {
    time.timers.clear()
    seen.open.clear()
    const scheduler = new Scheduler(
      {
        all: () => [...rows.values()],
        set: (id, row) => write(() => rows.set(id, structuredClone(row))),
        delete: (id) => write(() => rows.delete(id)),
      },
      {
        now: () => time.now,
        after(ms, callback) {
          const timer = { at: time.now + ms, callback }
          time.timers.add(timer)
          return () => void time.timers.delete(timer)
        },
      },
      (line) => expect.unreachable(line),
    )
    const runner = scheduler.define(counting, {
      facts: () => undefined,
      perform: ({ count }, _, signal) =>
        new Promise((resolve, reject) => {
          const finish = () => (seen.open.delete(finish), seen.done.push(count), resolve({ type: 'counted' }))
          seen.open.add(finish)
          signal.addEventListener('abort', () => (seen.open.delete(finish), reject(signal.reason)))
        }),
      finished: (result) => void seen.results.push(result),
    })
    scheduler.start()
    return { scheduler, add: () => runner.add({ taskId: 'a' }, { count: 0, isDue: false }) }
  }

  async function pass(ms: number) {
    time.now += ms
    for (const timer of [...time.timers].filter(({ at }) => at <= time.now))
      if (time.timers.delete(timer)) timer.callback()
    await settle()
  }
  const finishEffect = async () => {
    await settle()
    for (const finish of seen.open) finish()
    await settle()
  }
  return { rows, time, seen, boot, pass, finishEffect }
}

test('a workflow waits for its time by the clock, however late or early its timer is', async () => {
  const { time, seen, boot, pass, finishEffect, rows } = rig()
  const { settled } = boot().add()
  for (let count = 0; count < 3; count++) await finishEffect()
  await pass(999)
  time.now -= 500
  for (const timer of time.timers) timer.at = 0
  await pass(1)
  expect([seen.done, seen.open.size]).toEqual([[0, 1], 0])
  await pass(500)
  await finishEffect()
  expect([await settled, rows.size]).toEqual(['finished', 0])
})

test('a workflow that cannot be stored does not start, and a cancelled one leaves nothing', async () => {
  const { seen, boot, rows } = rig()
  const { scheduler, add } = boot()
  seen.isDiskFull = true
  expect(add).toThrow('disk is full')
  seen.isDiskFull = false
  const { id, settled } = add()
  await settle()
  expect(scheduler.list()).toMatchObject([{ id, text: 'At 0.' }])
  await scheduler.cancel(id)
  expect([await settled, seen.open.size, rows.size, scheduler.of('a'), seen.results]).toEqual([
    undefined,
    0,
    0,
    [],
    [undefined],
  ])
})

test('through any pauses, restarts and full disks, each step is done once, and none while paused', async () => {
  const action = fc.constantFrom('effect', 'effect', 'time', 'pause', 'resume', 'restart', 'kill', 'fill')
  await fc.assert(
    fc.asyncProperty(fc.array(action, { maxLength: 25, size: 'max' }), async (actions) => {
      const { seen, boot, pass, finishEffect, rows } = rig()
      let engine = boot()
      const { id } = engine.add()
      let isPaused = false
      const makeRoom = () => ((seen.isDiskFull = false), engine.scheduler.saveAgain())
      for (const one of actions) {
        await settle()
        if (one === 'effect') await finishEffect()
        if (one === 'time') await pass(400)
        if (one === 'fill') seen.isDiskFull = true
        if (one === 'pause') await engine.scheduler.pauseAll()
        if (one === 'resume') engine.scheduler.resume(id)
        if (one === 'pause' || one === 'resume') isPaused = one === 'pause'
        if (one === 'restart' || one === 'kill') {
          makeRoom()
          if (one === 'restart') await engine.scheduler.close()
          engine = boot()
        }
        await settle()
        expect(seen.open.size).toBeLessThanOrEqual(isPaused ? 0 : 1)
      }
      makeRoom()
      engine.scheduler.resume(id)
      for (let count = 0; count < 4; count++) await pass(1000).then(finishEffect)
      expect([seen.done, seen.results, rows.size]).toEqual([[0, 1, 2], ['finished'], 0])
    }),
  )
})
