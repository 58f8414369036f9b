import fc from 'fast-check'
import { expect, test } from 'vitest'
import type { Pull } from '@shared/review'
import { decide, seenAfter } from './decide'
import { failureKey } from './look'
import type { Item, Loop, Sight } from './state'
import { loopSteps, newLoop } from './steps'
import type { LoopFacts } from './steps'

const MINUTE = 60_000
const PULL: Pull = {
  number: 1,
  url: 'url',
  state: 'open',
  checks: 'passing',
  review: 'none',
  hasConflicts: false,
  head: 'new',
  base: 'main',
}
const GREEN: Sight = {
  mark: '',
  pull: PULL,
  checks: 'passing',
  names: ['test'],
  pending: [],
  failed: [],
  passed: ['test'],
  checksMark: '',
  expectsChecks: false,
  isMergeKnown: true,
  wantsChanges: false,
  isAstray: false,
  branch: {},
  failures: [],
  unrun: [],
  comments: [],
  held: [],
}
const FACTS: LoopFacts = {
  now: 0,
  pollMs: MINUTE / 2,
  hasRoom: true,
  agent: 'at-rest',
  pull: PULL,
  hasLanded: false,
}
const item = (name: string, text = name): Item => ({ keys: [name], name, text })
const NONE = { checks: 'none' as const, names: [] }

function decided(sight: Partial<Sight>, minutes: number, more: Partial<Loop> = {}): any {
  const [loop, seen] = [
    { ...newLoop('url', { merges: true }), ...more },
    { ...GREEN, ...sight },
  ]
  const decision = decide(loop, seen, seenAfter(loop.seen, seen, 0), { ...FACTS, now: minutes * MINUTE })
  return 'move' in decision ? decision.move : decision.standing
}
const AFTER_LINT = {
  seen: seenAfter(undefined, { ...GREEN, pull: { ...PULL, head: 'old' }, names: ['test', 'lint'] }, 0),
}

test.for<[string, Partial<Sight>, number, Partial<Loop>, string]>([
  ['has only just passed', {}, 0, {}, 'waiting'],
  ['has stayed green', {}, 1, {}, 'merge'],
  ['is not to be merged', {}, 1, { merges: false }, 'green'],
  ['has no checks yet', NONE, 4, {}, 'waiting'],
  ['never gets any', NONE, 6, {}, 'halted'],
  ['has no workflows and is not to be merged', NONE, 0, { merges: false }, 'resting'],
  ['has workflows that have not begun', { ...NONE, expectsChecks: true }, 0, { merges: false }, 'waiting'],
  ['lacks a check of its last commit', {}, 4, AFTER_LINT, 'waiting'],
  ['no longer has that check', {}, 6, AFTER_LINT, 'merge'],
  ['has lost a check that failed', {}, 6, { ...AFTER_LINT, unproven: ['lint'] }, 'halted'],
  ['is shown with the commit before the push', { branch: { isLagging: true } }, 1, {}, 'waiting'],
  ['may yet conflict', { isMergeKnown: false }, 1, {}, 'waiting'],
  ['has a reviewer against it', { wantsChanges: true }, 1, {}, 'green'],
  ['is a draft', { pull: { ...PULL, state: 'draft' } }, 1, {}, 'green'],
  ['goes into another task’s branch', { isAstray: true }, 1, {}, 'green'],
  ['lacks some of the task', { branch: { hasUnpushed: true } }, 1, {}, 'halted'],
  [
    'is being edited while checks run',
    { branch: { hasUnpushed: true }, checks: 'pending', pending: ['test'] },
    1,
    {},
    'waiting',
  ],
  ['has a check that never ends', { checks: 'pending', pending: ['test'] }, 361, {}, 'halted'],
  ['has a cancelled check', { checks: 'failing', unrun: ['test'] }, 1, {}, 'halted'],
])('a pull request that %s', ([, sight, minutes, loop, kind]) => {
  expect(decided(sight, minutes, loop).kind).toBe(kind)
})

test('failures that read alike share one log, and what does not fit waits for the next round', () => {
  const alike = ['linux', 'mac'].map((name) => ({ keys: ['same', name], name, text: 'LOG' }))
  const comments = Array.from({ length: 20 }, (_, index) => item(`c${index}`, 'x'.repeat(8000)))
  const { prompt, round } = decided({ failures: alike, comments }, 0)
  expect([prompt.match(/LOG/g).length, round.keys.length, round.about]).toEqual([
    1,
    11,
    'the failure of linux, mac and 8 comments from c0, c1, c2 and 5 more',
  ])
})

test('a failure is told by the end of its log, and without one by its name', () => {
  const log = (runner: string, end: string) => `Runner ${runner}\n${'step\n'.repeat(40)}${end}`
  const key = failureKey('test', log('east', 'sum is wrong after 12 ms'))
  expect(failureKey('other', log('west', 'sum is wrong after 340 ms'))).toBe(key)
  expect(failureKey('test', log('east', 'product is wrong after 12 ms'))).not.toBe(key)
  expect(failureKey('test', undefined)).not.toBe(failureKey('lint', undefined))
})

test('a comment that nothing was done about outlasts an update from the base, and Retry of something else', () => {
  const idleRound = { about: 'it', keys: ['c'], hasComments: true }
  const after = (loop: Partial<Loop>, event: any) =>
    (loopSteps.step({ ...newLoop('url', {}), idleRound, ...loop }, event, FACTS) as any).state.idleRound
      ?.about
  const pushed = { type: 'pushed', at: 0, head: 'x' }
  const halted = (merges: boolean) => ({ standing: { kind: 'halted' as const, text: '', retry: { merges } } })
  expect([
    after({ push: { at: 0 } }, pushed),
    after(halted(false), { type: 'resumed' }),
    after({ push: { at: 0, since: 0 } }, pushed),
    after(halted(true), { type: 'resumed' }),
  ]).toEqual(['it', 'it', undefined, undefined])
})

test('a check that has failed is remembered until it passes, or the user does without it', () => {
  const after = (loop: Loop, event: any): Loop => (loopSteps.step(loop, event, FACTS) as any).state
  const looked = (loop: Loop, sight: Partial<Sight>) =>
    after(loop, { type: 'looked', sight: { ...GREEN, ...sight } })
  const failed = looked(newLoop('url', { merges: true }), { failed: ['test', 'lint'], passed: [] })
  const lost = looked(failed, {})
  const green = looked({ ...failed, merges: false }, {})
  expect([lost.standing.text, green.standing.text, after(lost, { type: 'resumed' }).unproven]).toEqual([
    'Pull request #1 is not merged: lint has not passed since failing. Retry merges it.',
    'Pull request #1 is green, but lint has not passed since failing.',
    undefined,
  ])
})

const items = (prefix: string) => fc.subarray([1, 2, 3].map((number) => item(prefix + number)))
const happening = fc.oneof(
  { weight: 6, arbitrary: fc.constant({ type: 'perform' }) },
  fc.record({
    type: fc.constant('github'),
    failures: fc.oneof(fc.constant([]), items('f')),
    comments: items('c'),
    head: fc.constantFrom('x', 'y'),
    isPending: fc.boolean(),
  }),
  fc.record({ type: fc.constant('ended'), outcome: fc.constantFrom('done', 'done', 'interrupted') }),
  fc.record({
    type: fc.constantFrom('timer', 'timer', 'restarted', 'unreachable', 'stop'),
    reason: fc.constant('No.'),
  }),
)

test('whatever happens, nothing is sent twice, past the cap or after a stop, and only what is green is merged', () => {
  const made = new Set<string>()
  const property = fc.property(
    fc.boolean(),
    fc.array(happening, { maxLength: 60, size: 'max' }),
    (merges, happenings) => {
      let [loop, sight, isStopped] = [newLoop('url', { merges, fixRounds: 3 }), GREEN, false]
      const facts = { ...FACTS }
      const rounds: string[][] = []
      const hear = (event: any) => {
        const next = loopSteps.step(loop, event, facts)
        loop = loopSteps.schema.parse(JSON.parse(JSON.stringify((next as any).state)))
      }
      function perform() {
        const { push, move } = loop
        expect([isStopped, facts.agent]).toEqual([false, 'at-rest'])
        made.add(push ? 'push' : (move?.kind ?? 'look'))
        if (push) return hear({ type: 'pushed', at: push.at, head: 'x' })
        if (move?.kind === 'merge') {
          expect([merges, sight.checks, move.head]).toEqual([true, 'passing', sight.pull.head])
          return hear({ type: 'merge-refused', head: move.head, reason: 'No.' })
        }
        if (move?.kind !== 'ask') return hear({ type: 'looked', sight })
        rounds.push(move.round.keys)
        facts.agent = 'busy'
        hear({ type: 'queued', round: move.round })
      }
      for (const one of happenings as any[]) {
        facts.now += MINUTE
        if (one.type === 'github') {
          const { failures, comments, head, isPending } = one
          const checks = failures.length > 0 ? 'failing' : isPending ? 'pending' : 'passing'
          const pending = isPending ? ['test'] : []
          sight = {
            ...GREEN,
            failures,
            comments,
            checks,
            pending,
            pull: { ...PULL, head },
            mark: JSON.stringify(one),
          }
          hear({ type: 'seen', mark: sight.mark })
        } else if (one.type === 'stop') {
          isStopped = true
          hear({ type: 'stopped' })
          expect(loopSteps.describe(loop).isDormant).toBeUndefined()
        } else if (one.type !== 'perform') hear(one)
        else if (loopSteps.plan(loop) === 'perform') perform()
        if (one.type === 'ended') facts.agent = 'at-rest'
        hear({ type: 'changed' })
      }
      expect(rounds.length).toBeLessThanOrEqual(3)
      expect(new Set(rounds.flat()).size).toBe(rounds.flat().length)
    },
  )
  fc.assert(property, { numRuns: 400 })
  expect([...made].sort()).toEqual(['ask', 'look', 'merge', 'push'])
})
