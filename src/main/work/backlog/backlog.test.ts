import fc from 'fast-check'
import { expect, test } from 'vitest'
import { likenessOf } from '../likeness'
import { JOBS_PATIENCE_MS, finishSteps } from '../steps/finish'
import { unlessAborted } from '../unless-aborted'
import { dependencyOn, findCircle } from './dependencies'
import { ranksToMove } from './ranks'
import { failureOf, withFailure } from './streak'

test('a circle is found exactly when no order of the tasks is possible', () => {
  fc.assert(
    fc.property(fc.array(fc.array(fc.nat(5), { maxLength: 2 }), { minLength: 6, maxLength: 6 }), (graph) => {
      const done = new Set<number>()
      for (const _ of graph) graph.forEach((after, at) => after.every((one) => done.has(one)) && done.add(at))
      const circle = findCircle(graph.keys(), (at) => graph[at])
      expect(circle === undefined).toBe(done.size === 6)
      expect(circle?.slice(1).every((one, at) => graph[circle[at]].includes(one)) ?? true).toBe(true)
      expect(circle?.at(0)).toBe(circle?.at(-1))
    }),
  )
  expect(findCircle([0], (at) => (at < 50_000 ? [at + 1, at + 1] : []))).toBeUndefined()
})

test('any moves give the order that a list would have, also when the numbers run out', () => {
  const move = fc.tuple(fc.nat(3), fc.option(fc.nat(3)))
  const squeeze = Array.from({ length: 120 }, (_, at): [number, number] => [at % 2 ? 2 : 3, at % 2 ? 3 : 2])
  const play = (moves: [number, number | null][]) => {
    let order = ['0', '1', '2', '3']
    const tasks = order.map((id, at) => ({ id, rank: at + 1 }))
    for (const [id, before] of moves.filter(([a, b]) => a !== b)) {
      const ranks = ranksToMove(tasks, `${id}`, before === null ? null : `${before}`)
      for (const task of tasks) task.rank = ranks.get(task.id) ?? task.rank
      order = order.filter((one) => one !== `${id}`)
      order.splice(before === null ? 3 : order.indexOf(`${before}`), 0, `${id}`)
      expect(tasks.toSorted((a, b) => a.rank - b.rank).map((task) => task.id)).toEqual(order)
    }
  }
  fc.assert(fc.property(fc.array(move), play), { examples: [[squeeze]] })
})

test('a dependency is met only by landing, and stays met through all but a revert', () => {
  const base = { id: 'a', title: 'A', projectId: 'p', landedAs: 'c', landedTree: 't' }
  const lives: any[] = [
    ...['backlog', 'working', 'needs-you', 'review', 'idle', 'landed'].map((stage) => ({ ...base, stage })),
    { ...base, stage: 'review', archived: true },
    { ...base, stage: 'idle', reverted: { tree: 't' } },
    undefined,
  ]
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...lives)), (life) => {
      const end = life.reduce((known, task) => dependencyOn(task, known, 'p'), {
        ...base,
        standing: 'coming',
      })
      const last = life.findLast((task) => task?.stage === 'landed' || task?.reverted)
      expect(end.standing === 'landed' && end.commit).toBe(last?.stage === 'landed' && 'c')
    }),
  )
})

test('a streak counts tasks that fail alike, and no conflict, question or stop', () => {
  const kind = (task: object, agent?: object) => failureOf(task as any, agent as any)
  expect([
    kind({ need: 'request' }, {}),
    kind({ need: 'cut-off' }),
    kind({ need: 'failed-landing', landing: { failure: 'conflict' } }),
    kind({ need: 'request' }, { expectsTurn: true }),
    kind({ need: 'failed-turn' }),
    kind({ need: 'request' }, { detail: 'Not logged in · Please run /login' }),
    kind({ need: 'request' }, { detail: 'Approve Edit: src/login.ts' }),
  ]).toEqual([undefined, undefined, undefined, 'cannot-begin', 'failed-turn', 'failed-turn', undefined])
  const streak = (...failures: string[]) =>
    failures.reduce((before: any, one) => withFailure(before, one[0], one[1]), undefined).taskIds.join('')
  expect([streak('x1', 'x1', 'x2'), streak('x1', 'x2', 'y3', 'y4')]).toEqual(['12', '34'])
})

test('failures are alike but for their times and order, and a conflict is new after an update', () => {
  const check = (output: string) =>
    likenessOf({ failure: 'check', reason: 'The check failed.', output }, output)
  const first = check('✖ adds (3.21ms)\n✔ sums 12ms\nat /tmp/run-a1/x.js pid 48211\n1 failed')
  expect(check('✔ sums 9ms\n✖ adds (0.7ms)\nat /tmp/run-zz/x.js pid 50777\n1 failed')).toBe(first)
  expect(check('✖ adds (3.21ms)\n✔ sums 12ms\nat /tmp/run-a1/x.js pid 48211\n2 failed')).not.toBe(first)
  const conflict = (fork: string) => likenessOf({ failure: 'conflict', reason: 'In a.', output: 'a' }, fork)
  expect([conflict('1') === conflict('1'), conflict('1') === conflict('2')]).toEqual([true, false])
})

test('a finish is due only with its agent at rest after a turn that ended well', () => {
  const event = fc.constantFrom<any>(
    ...['done', 'done', 'failed', 'interrupted', 'cut-off'].map((outcome) => ({ type: 'ended', outcome })),
    ...['changed', 'changed', 'restarted', 'paused', 'resumed'].map((type) => ({ type })),
  )
  const facts = fc.record({
    agent: fc.constantFrom<any>('at-work', 'at-work', 'at-rest', 'halted'),
    hasExitedWell: fc.boolean(),
    jobs: fc.constant<any>('none'),
    now: fc.constant(0),
  })
  let dues = 0
  fc.assert(
    fc.property(fc.array(fc.tuple(event, facts)), (events) => {
      let [state, outcome]: any[] = [{ since: 0, sessionId: 's' }]
      for (const [one, now] of events) {
        outcome = one.outcome ?? outcome
        const next = finishSteps.step(state, one, now)
        if ('result' in next) return
        state = finishSteps.schema.parse(JSON.parse(JSON.stringify(next.state)))
        if (finishSteps.plan(state) !== 'perform') continue
        dues++
        expect([now.agent, outcome ?? (now.hasExitedWell && 'done')]).toEqual(['at-rest', 'done'])
        return
      }
    }),
    { numRuns: 300 },
  )
  expect(dues).toBeGreaterThan(10)
})

test('a finish waits for a while for background jobs, and is given up with them or after a spoilt turn', () => {
  const after = (...steps: [event: any, facts?: object][]) => {
    let state: any = { since: 0, sessionId: 's', outcome: 'done' }
    for (const [event, facts] of steps) {
      const now: any = { agent: 'at-rest', jobs: 'running', now: 0, ...facts }
      const next = finishSteps.step(state, typeof event === 'string' ? { type: event } : event, now)
      if ('result' in next) return next.result
      state = next.state
    }
    return finishSteps.plan(state)
  }
  expect([
    after(['changed'], ['changed', { now: 5 }]),
    after(['changed'], ['timer', { now: JOBS_PATIENCE_MS }]),
    after(['changed'], ['changed', { jobs: 'none' }]),
    after(['changed'], ['changed', { agent: 'at-work' }]),
    after(['changed'], ['restarted', { jobs: 'none' }]),
    after(['changed'], ['paused']),
    after(['changed'], ['changed', { jobs: 'lost' }]),
    after(['changed', { jobs: 'none' }], [{ type: 'ended', outcome: 'interrupted' }], ['resumed']),
  ]).toEqual([
    { wakeAt: JOBS_PATIENCE_MS },
    'perform',
    'perform',
    'wait',
    'jobs-lost',
    'jobs-lost',
    'jobs-lost',
    'over',
  ])
})

test('an effect that is cancelled does not wait for the turn of whoever cancels it', async () => {
  const [cancel, never] = [new AbortController(), new Promise(() => undefined)]
  const waiting = unlessAborted(never, cancel.signal)
  cancel.abort(new Error('Cancelled'))
  await expect(waiting).rejects.toThrow('Cancelled')
  await expect(unlessAborted(never, cancel.signal)).rejects.toThrow('Cancelled')
})
