import fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import { Turns } from './turns'

/** Each step is a state with an optional outcome, and takes a second. */
function follow(steps: string[], before = {}) {
  let now = 0
  const heard: string[] = []
  const turns = new Turns(before, () => (now += 1000))
  turns.began.on(() => heard.push('began'))
  turns.ended.on(({ outcome, workMs }) => heard.push(`${outcome} ${workMs}`))
  for (const [state, outcome] of steps.map((step) => step.split(' ')))
    turns.follow({ state, outcome, evidence: 'protocol' } as any)
  return { heard, trouble: turns.trouble?.kind }
}

test.for([
  [['waiting', 'idle', 'busy', 'waiting', 'busy', 'idle done'], ['began', 'done 2000'], undefined],
  [['busy', 'idle interrupted', 'stopping', 'exited interrupted'], ['began', 'interrupted 1000'], undefined],
  [['busy', 'stopping', 'exited interrupted'], ['began', 'cut-off 1000'], 'cut-off'],
  [['busy', 'stopping', 'exited failed'], ['began', 'failed 1000'], 'failed'],
  [['busy', 'idle failed', 'stopping', 'exited failed'], ['began', 'failed 1000'], 'failed'],
  [['idle', 'exited failed'], ['failed 0'], 'failed'],
  [['busy', 'idle failed', 'busy'], ['began', 'failed 1000', 'began'], undefined],
] as const)('the states %j', ([steps, heard, trouble]) => {
  expect(follow([...steps])).toEqual({ heard, trouble })
})

test('a failure from the run before is no news, and stays until the next turn', () => {
  expect(follow(['starting', 'idle failed'], { outcome: 'failed', trouble: { kind: 'failed' } })).toEqual({
    heard: [],
    trouble: 'failed',
  })
})

test('a storm of turns is taken for a few, and the last one still ends', () => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const turns = new Turns({}, () => Date.now())
  const ends: string[] = []
  turns.ended.on(({ outcome }) => ends.push(outcome))
  for (let count = 1; count <= 1000; count++) {
    turns.follow({ state: 'busy' } as any)
    turns.follow({ state: 'idle', outcome: count < 1000 ? 'done' : 'failed' } as any)
  }
  vi.advanceTimersByTime(1000)
  expect(ends).toEqual([...Array(50).fill('done'), 'failed'])
})

test('each turn ends once, and all its busy time is counted', () => {
  const state = fc.constantFrom('busy', 'waiting', 'unknown', 'idle done', 'idle interrupted')
  fc.assert(
    fc.property(fc.array(state), (states) => {
      const { heard } = follow([...states, 'exited'])
      expect(heard.map((one) => (one === 'began' ? '(' : ')')).join('')).toMatch(/^(\(\))*$/)
      expect(heard.reduce((sum, one) => sum + Number(one.split(' ')[1] ?? 0), 0)).toBe(
        states.filter((one) => one === 'busy').length * 1000,
      )
    }),
  )
})
