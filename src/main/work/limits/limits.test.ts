import fc from 'fast-check'
import { expect, test } from 'vitest'
import { claude } from '../../providers/claude/index'
import { isLimit } from '../../transcripts/usage-limit'
import { limitSteps } from '../steps/limit'
import type { LimitWait } from '../steps/limit'
import { accountOf } from './account'
import { Accounts } from './accounts'
import { MOST_RELAPSES, spellAfter } from './spell'
import type { Spell } from './spell'
import { standInFor } from './stand-in'

const MINUTE = 60_000
const NOW = 1_800_000_000_000
const hit = (at: number, resetsAt?: number) => ({ account: 'a', name: 'A', at, resetsAt })

test('other limits than those of usage are not waited for', () => {
  const texts = ['Context limit reached · /compact', 'Disk quota exceeded', 'Max turns limit reached']
  const limits = ['You’ve hit your usage limit.', "You've hit your 5-hour limit", 'Quota exceeded for model']
  expect([...texts, ...limits].filter(isLimit)).toEqual(limits)
})

test('an account is a provider with its folder and its key, and holds no key', () => {
  const userEnv = { HOME: '/home/u', USERPROFILE: '/home/u', ANTHROPIC_API_KEY: 'usual' }
  const of = (profileEnv: Record<string, string>) => accountOf(claude, { userEnv, profileEnv })
  const same = [
    of({ MAX_THINKING_TOKENS: '9', DEBUG: '1' }),
    of({ ANTHROPIC_API_KEY: 'usual' }),
    of({ CLAUDE_CONFIG_DIR: '/home/u/.claude/' }),
  ]
  const others = [
    of({}),
    of({ CLAUDE_CONFIG_DIR: '/home/u/.work' }),
    of({ ANTHROPIC_API_KEY: 'sk-second' }),
    of({ CLAUDE_CODE_OAUTH_TOKEN: 'sk-third' }),
    of({ CLAUDE_CODE_USE_BEDROCK: '1' }),
    accountOf({ id: 'other' }, { userEnv }),
  ]
  expect([new Set(same), new Set(others).size]).toEqual([new Set([of({})]), others.length])
  expect(others.join()).not.toMatch(/sk-|usual/)
})

test('a time that is given is kept, and one that is missing, past or absurd is guessed', () => {
  const minutesFor = (resetsAt?: number) => {
    const { until, isGuess } = spellAfter(undefined, hit(NOW, resetsAt))
    return [(until - NOW) / MINUTE, isGuess]
  }
  expect([NOW + 90 * MINUTE, undefined, NOW - MINUTE, NOW * 5].map(minutesFor)).toEqual([
    [90, undefined],
    [5, true],
    [1, true],
    [5, true],
  ])
  const [guessed, told] = [
    spellAfter(undefined, hit(NOW)),
    spellAfter(undefined, hit(NOW, NOW + 90 * MINUTE)),
  ]
  expect([
    spellAfter(guessed, hit(NOW + 1, NOW + MINUTE)).until,
    spellAfter(told, hit(NOW + 1)).until,
  ]).toEqual([NOW + MINUTE, told.until])
  // Hours of work later it is a new limit.
  expect(spellAfter({ ...told, relapses: 5 }, hit(told.until + 120 * MINUTE)).relapses).toBe(0)
})

test('whatever agents say, an account that stays limited is tried ever more rarely', () => {
  const offset = fc.option(fc.integer({ min: -MINUTE, max: 2 * MINUTE }), { nil: undefined })
  const rounds = fc.array(fc.array(offset, { minLength: 1, maxLength: 4 }), {
    minLength: MOST_RELAPSES + 1,
    maxLength: MOST_RELAPSES + 1,
  })
  fc.assert(
    fc.property(rounds, (all) => {
      let spell: Spell | undefined
      for (const [round, offsets] of all.entries()) {
        const at = spell?.until ?? NOW
        for (const ms of offsets) spell = spellAfter(spell, hit(at, ms === undefined ? ms : at + ms))
        const least = round === 0 ? 1 : Math.min(60, 2 ** (round - 1)) * MINUTE
        expect([spell?.relapses, (spell?.until ?? 0) - at >= least]).toEqual([round, true])
      }
    }),
  )
})

test('a reset that the machine has slept through is noticed within a minute, and then no timer is left', () => {
  const timers = new Map<() => void, number>()
  let now = NOW
  const clock = {
    now: () => now,
    after: (ms: number, ring: () => void) => (timers.set(ring, ms), () => timers.delete(ring)),
  }
  const state: any = { current: {}, change: (changes: object) => Object.assign(state.current, changes) }
  const accounts = new Accounts(state, clock)
  let changes = 0
  accounts.note(hit(NOW, NOW + 300 * MINUTE))
  accounts.changed.on(() => changes++)
  const ringAt = (at: number) => {
    const [[ring, ms] = []] = timers
    now = at
    ring?.()
    return [ms, accounts.limitOn('a') !== undefined, changes]
  }
  expect([ringAt(NOW + MINUTE), ringAt(NOW + 600 * MINUTE), timers.size]).toEqual([
    [MINUTE, true, 0],
    [MINUTE, false, 1],
    0,
  ])
})

test('a stand-in keeps the permission mode, and asks where there was none to keep', () => {
  const modes = { ask: [], edit: [], bypass: [] }
  const agent = (id: string, profile?: object, permissions: object = modes): any => ({
    provider: { id, name: id, permissions },
    profile: profile && { name: 'p', provider: id, ...profile },
  })
  const mode = (chosen: string | undefined, from: unknown, to: unknown) =>
    standInFor({ permissions: chosen }, from as any, to as any).permissions
  const [one, other, wide] = [agent('one'), agent('other'), agent('one', { permissions: 'bypass' })]
  expect([
    mode('edit', one, wide),
    mode('sandboxed', one, other),
    mode(undefined, agent('one', { permissions: 'plan' }), other),
    mode(undefined, one, agent('one', {})),
    mode(undefined, one, wide),
    mode(undefined, one, other),
    mode(undefined, one, agent('modeless', undefined, {})),
  ]).toEqual(['edit', 'sandboxed', 'plan', undefined, 'ask', 'ask', 'ask'])
  expect(() => mode('edit', one, agent('one', { args: ['--dangerously-skip-permissions'] }))).toThrow(
    'might do more',
  )

  const usually = (to: object, ...usualArgs: string[]) => ({ ...to, usualArgs })
  expect(() => mode('edit', one, usually(other, '--yolo'))).toThrow('With --yolo')
  expect([
    mode('edit', one, usually(other, '--permission-mode', 'manual')),
    mode('edit', one, usually(agent('one', {}), '--yolo')),
    mode(undefined, agent('one', { args: ['--permission-mode', 'manual'] }), one),
  ]).toEqual(['edit', 'edit', 'ask'])

  expect(() => standInFor({ permissions: 'plan', beforePlan: 'sandboxed' }, one, other)).toThrow(
    'After its plan',
  )
  expect(() => mode('plan', one, wide)).toThrow('After its plan')

  const choice = { model: 'big', args: ['--own'], mode: 'chat' as const }
  expect([standInFor(choice, one, agent('one', {})), standInFor(choice, one, other)]).toEqual([
    { ...choice, provider: 'one', profile: 'p' },
    { mode: 'chat', provider: 'other', permissions: 'ask' },
  ])
})

test('a wait ends only for a reason, never on news of an earlier failure, and retries no refused hand-over', () => {
  const event = fc.oneof(
    fc.record({ type: fc.constantFrom('changed', 'restarted', 'paused', 'resumed', 'timer') }),
    fc.record({
      type: fc.constantFrom('limited', 'slot', 'over', 'wait'),
      at: fc.constantFrom(1, 2),
      text: fc.constant('Waits.'),
      refusal: fc.constantFrom(undefined, 'No.'),
    }),
  )
  const facts = fc.record({
    isWanted: fc.boolean(),
    outlook: fc.constantFrom(
      undefined,
      { way: 'free' },
      { way: 'stand-in', limit: 'L' },
      { way: 'wait', text: 'Waits.' },
    ),
  })
  fc.assert(
    fc.property(fc.array(fc.tuple(event, facts)), (steps: [any, any][]) => {
      let state: LimitWait = { phase: 'examining', at: 2, wasInTurn: true, successorId: 's' }
      for (const [one, known] of steps) {
        const next = limitSteps.step(state, one, known)
        if (one.at === 1) expect(next).toEqual({ state })
        if ('result' in next) {
          expect(one.type === 'over' || !known.isWanted).toBe(true)
          break
        }
        if (state.phase === 'waiting' && next.state.phase === 'queued')
          expect(state.refusal ? ['free'] : ['free', 'stand-in']).toContain(known.outlook.way)
        state = limitSteps.schema.parse(JSON.parse(JSON.stringify(next.state)))
        expect(limitSteps.describe(state).text).toMatch(/\.$/)
      }
    }),
  )
})
