import fc from 'fast-check'
import { expect, test } from 'vitest'
import { stageOf } from './stage'

const CHANGES = { files: 2, added: 1, removed: 1 }
const taskWith = (more: object): any => ({
  lifecycle: { state: 'active' },
  base: 'main',
  worktree: '/w',
  stage: 'idle',
  ...more,
})
const agentWith = (more: object): any => ({
  id: 'agent',
  provider: 'claude',
  name: 'Claude',
  state: 'idle',
  unread: false,
  ...more,
})
const stage = (task: object, sessions: object[] = [], workflows: object[] = []) =>
  stageOf({ task: taskWith(task), sessions: sessions.map(agentWith), workflows: workflows as any })

test.for([
  ['nothing', {}, [], 'idle'],
  ['changes', { changes: CHANGES }, [{}], 'review review'],
  ['a check that has passed', { changes: CHANGES, checked: { state: 'passed' } }, [], 'review land'],
  [
    'a check that failed on older files',
    { changes: CHANGES, checked: { state: 'failed', isStale: true } },
    [],
    'review review',
  ],
  ['a failed check', { changes: CHANGES, checked: { state: 'failed' } }, [], 'needs-you failed-check retry'],
  [
    'changes that are in the base',
    { changes: CHANGES, isInBase: true, landing: { state: 'failed' } },
    [{ state: 'exited' }],
    'landed archive',
  ],
  [
    'a failed landing',
    { changes: CHANGES, landing: { state: 'failed' } },
    [],
    'needs-you failed-landing retry',
  ],
  [
    'an agent that mends a failed landing',
    { changes: CHANGES, landing: { state: 'failed' } },
    [{ state: 'busy' }],
    'working',
  ],
  [
    'a dev server and a shell job',
    {},
    [
      { role: 'run', state: 'busy' },
      { provider: 'shell', state: 'busy' },
    ],
    'idle',
  ],
  ['an agent that only starts again', {}, [{ state: 'starting' }], 'idle'],
  ['one that starts with a prompt', {}, [{ state: 'starting', expectsTurn: true }], 'working'],
  ['a request beside work', {}, [{ state: 'waiting' }, { state: 'busy' }], 'needs-you request answer'],
  ['a failed turn', {}, [{ trouble: { kind: 'failed' } }], 'needs-you failed-turn retry'],
  [
    'a limit that it will go on after',
    {},
    [{ trouble: { kind: 'failed' }, limit: { continues: true } }],
    'idle',
  ],
  [
    'a turn that was cut off',
    {},
    [{ state: 'exited', trouble: { kind: 'cut-off' } }],
    'needs-you cut-off continue',
  ],
  [
    'a prompt behind one that is being edited',
    {},
    [{ queue: [{ status: 'paused' }, { status: 'queued' }] }],
    'needs-you paused-queue continue',
  ],
  [
    'a prompt behind one that is set aside',
    {},
    [{ queue: [{ status: 'paused', isSetAside: true }, { status: 'queued' }] }],
    'working',
  ],
  [
    'an agent behind a failed set-up',
    { setup: { state: 'failed' } },
    [{ state: 'waiting' }],
    'needs-you failed-setup retry',
  ],
] as const)('a task with %s', ([, task, sessions, expected]) => {
  const found = stage(task, [...sessions])
  expect([found.stage, found.need, found.action].filter(Boolean).join(' ')).toBe(expected)
})

const some = (fields: Record<string, unknown[]>) =>
  fc.record(
    Object.fromEntries(Object.entries(fields).map(([key, values]) => [key, fc.constantFrom(...values)])),
    { requiredKeys: [] },
  )
const facts = fc.tuple(
  some({
    changes: [CHANGES, { ...CHANGES, files: 0 }],
    isInBase: [true],
    landing: [{ state: 'failed', reason: 'No.' }, { state: 'landed' }],
    setup: [{ state: 'done' }, { state: 'skipped' }, { state: 'failed', problem: 'No.' }],
  }),
  fc.array(
    some({
      state: ['idle', 'busy', 'waiting', 'exited', 'starting'],
      trouble: [{ kind: 'failed' }, { kind: 'cut-off' }],
      unread: [true],
    }),
    { maxLength: 3 },
  ),
  fc.array(
    fc.record({
      kind: fc.constantFrom('land', 'check'),
      text: fc.constant('Going.'),
      isPaused: fc.boolean(),
    }),
    { maxLength: 1 },
  ),
)

test('reading a task, stopping an agent at rest, and a Run or a shell never change its stage', () => {
  fc.assert(
    fc.property(facts, ([task, sessions, workflows]) => {
      const before = stage(task, sessions, workflows)
      const changed = sessions.map((one: any) => ({
        ...one,
        unread: false,
        state: (one.state ?? 'idle') === 'idle' ? 'exited' : one.state,
      }))
      const others = [
        { id: 'shell', provider: 'shell', state: 'busy' },
        { id: 'run', role: 'run', state: 'busy' },
      ]
      const after = stage(task, [...changed, ...others], workflows)
      expect([after.stage, after.need, after.unread, after.sessionId]).toEqual([
        before.stage,
        before.need,
        false,
        sessions.length > 0 ? 'agent' : 'shell',
      ])
    }),
  )
})

test('every stage has a sentence, a need has an action, and nothing at work is called at rest', () => {
  fc.assert(
    fc.property(facts, ([task, sessions, workflows]) => {
      const found = stage(task, sessions, workflows)
      expect(found.reason).toMatch(/^(?!.*undefined)[A-Z\d].*\.$/)
      expect([Boolean(found.need), Boolean(found.need && found.action)]).toEqual(
        Array(2).fill(found.stage === 'needs-you'),
      )
      if (workflows.length > 0 || sessions.some(({ state }: any) => state === 'busy'))
        expect(found.stage).toMatch(/working|needs-you/)
    }),
  )
})

test('a task takes no slot while all its work is parked and its agents are at rest', () => {
  const parked = { kind: 'pull', text: 'Waiting for its checks.', isParked: true }
  const check = { kind: 'check', text: 'Checking.' }
  expect(stage({}, [{}], [parked])).toMatchObject({ stage: 'working', reason: parked.text, isParked: true })
  expect([
    stage({}, [{ state: 'busy' }], [parked]),
    stage({}, [{ state: 'unknown' }], [parked]),
    stage({}, [{}], [parked, check]),
  ]).toMatchObject([
    { stage: 'working', reason: 'Claude is working.', isParked: undefined },
    { stage: 'working', isParked: undefined },
    { stage: 'working', reason: check.text, isParked: undefined },
  ])
})
