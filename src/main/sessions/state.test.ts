import fc from 'fast-check'
import { expect, test } from 'vitest'
import { readingFrom } from '../providers/signals'
import type { Activity, Source } from '../providers/signals'
import { initialFacts, reduce, statusOf } from './state'
import type { Facts, Signal } from './state'

const says = (source: Source, activity: Activity, more = {}) => readingFrom(source, { activity, ...more })
const after = (signals: Signal[], launch: Partial<Facts> = {}) =>
  statusOf(signals.reduce(reduce, initialFacts({ expectsTurn: false, ...launch })))

const activity = fc.constantFrom<Activity>('idle', 'busy', 'waiting')
const reading = fc.option(
  fc.record({ activity, orWaiting: fc.boolean(), outcome: fc.constantFrom(undefined, 'done', 'failed') }),
)
const id = fc.constantFrom('a', 'a/b', 'c')
const signals = fc.array(
  fc.oneof(
    {
      weight: 4,
      arbitrary: fc.record({
        type: fc.constant('reading'),
        source: fc.constantFrom('protocol', 'osc7501', 'status-file', 'hooks', 'title'),
        reading,
      }),
    },
    fc.record({ type: fc.constant('record'), id, reading }),
    fc.record({ type: fc.constant('subagent'), id, isRunning: fc.boolean() }),
    fc.record({ type: fc.constant('screen'), dialog: fc.constantFrom(undefined, 'Trust?') }),
    fc.record({ type: fc.constantFrom('prompted', 'tool-finished', 'settled') }),
  ),
  { maxLength: 30, size: 'max' },
) as fc.Arbitrary<Signal[]>

test('an exit is final', () => {
  fc.assert(
    fc.property(signals, signals, (before, later) => {
      expect(after([...before, { type: 'exited' }, ...later])).toEqual(after([...before, { type: 'exited' }]))
      expect(after([...before, { type: 'exited' }]).state).toBe('exited')
    }),
  )
})

test('a first turn that the title showed before any hook is not expected again', () => {
  const turn = [says('title', 'busy'), says('hooks', 'busy'), says('hooks', 'idle', { outcome: 'done' })]
  expect(after([...turn, { type: 'prompted' }], { expectsTurn: true }).state).toBe('idle')
})

test('a visible dialog or a running child is never shown as idle', () => {
  const veto = fc.constantFrom<Signal>(
    { type: 'screen', dialog: 'Trust?' },
    { type: 'record', id: 'z', reading: { activity: 'busy' } },
  )
  fc.assert(
    fc.property(signals, veto, (before, last) => {
      expect(['busy', 'waiting']).toContain(after([...before, last]).state)
    }),
  )
})

test('no weaker source makes an agent idle while a stronger one says otherwise', () => {
  const isWeak = (signal: Signal) =>
    signal.type !== 'reading' || !['protocol', 'osc7501'].includes(signal.source)
  fc.assert(
    fc.property(signals, signals, (before, later) => {
      expect(
        after([...before.filter(isWeak), says('osc7501', 'busy'), ...later.filter(isWeak)]).state,
      ).not.toBe('idle')
      expect(after([...before, says('protocol', 'waiting'), ...later.filter(isWeak)]).state).toBe('waiting')
    }),
  )
})

test('nothing that a job said outlives it', () => {
  fc.assert(
    fc.property(signals, (said) => {
      expect(
        after([{ type: 'job', command: 'agent' }, ...said, { type: 'job', command: null }]),
      ).toMatchObject({ state: 'idle', evidence: 'foreground' })
    }),
  )
})

test('only an agent at rest has an outcome', () => {
  fc.assert(
    fc.property(signals, (said) => {
      const { state, outcome } = after(said)
      expect(state === 'idle' || outcome === undefined).toBe(true)
    }),
  )
})

const prompted: Signal[] = [{ type: 'prompted' }, says('hooks', 'busy')]
const ready = says('title', 'idle', { orWaiting: true })

test.for<[string, Signal[], object, Partial<Facts>?]>([
  ['silence is not a state', [{ type: 'settled' }], { state: 'unknown' }],
  [
    'idle before the first prompt is taken is still starting',
    [says('osc7501', 'idle')],
    { state: 'starting' },
    { expectsTurn: true },
  ],
  [
    'a spinner at start-up is no turn',
    [says('title', 'busy')],
    { state: 'idle' },
    { titleSpinsAtStart: true },
  ],
  [
    'a title ends a turn that hooks lost',
    [says('title', 'busy'), ...prompted, ready],
    { state: 'idle', outcome: 'interrupted' },
    { silentEnd: 'interrupted' },
  ],
  [
    'a dialog that has been answered does not come back when its turn ends at once',
    [
      says('osc7501', 'waiting'),
      says('status-file', 'waiting'),
      { type: 'screen', dialog: '?' },
      says('osc7501', 'busy'),
      says('osc7501', 'idle'),
    ],
    { state: 'idle' },
  ],
  [
    'a title that cannot tell does not end a wait',
    [says('title', 'busy'), says('hooks', 'waiting'), ready],
    { state: 'waiting' },
  ],
  [
    'a title shows an approval that hooks miss',
    [says('hooks', 'waiting'), says('title', 'busy')],
    { state: 'busy' },
  ],
  [
    'a dialog that closes shows a denial that hooks miss',
    [ready, says('hooks', 'waiting'), { type: 'screen', dialog: '?' }, { type: 'screen' }],
    { state: 'idle' },
  ],
  [
    'a tool that ends after its turn starts nothing',
    [...prompted, says('hooks', 'idle'), { type: 'tool-finished' }],
    { state: 'idle' },
  ],
  [
    'a status file sees a picker that OSC 7501 does not',
    [says('osc7501', 'idle'), says('status-file', 'waiting')],
    { state: 'waiting', evidence: 'status-file' },
  ],
  [
    'an outcome outlasts a drop to idle',
    [says('osc7501', 'idle', { outcome: 'failed' }), says('osc7501', 'idle')],
    { outcome: 'failed' },
  ],
  [
    'a flash of work without a prompt is no interrupted turn',
    [says('osc7501', 'busy'), says('osc7501', 'idle')],
    { outcome: undefined },
    { silentEnd: 'interrupted' },
  ],
])('%s', ([, said, wanted, launch]) => {
  expect(after(said, launch)).toMatchObject(wanted)
})
