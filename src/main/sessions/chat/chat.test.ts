import fc from 'fast-check'
import { expect, test } from 'vitest'
import { ClaudeMessages } from '../../providers/claude/messages'
import { ItemFolder } from './items'
import { advance, firstTurn, lockOf, statusOfTurn } from './turn'

const signals = fc.array(
  fc.constantFrom<any>(
    { type: 'ready' },
    { type: 'changed' },
    { type: 'turn-started' },
    { type: 'turn-ended', outcome: 'done' },
    { type: 'abandoned', outcome: 'interrupted' },
    { type: 'stopping' },
    { type: 'exited' },
    ...['preparing', 'turn', 'compacting', 'changing'].map((lock) => ({ type: 'locked', lock })),
    ...[[], ['Approve']].map((titles) => ({ type: 'asking', titles })),
    ...[0, 1].map((count) => ({ type: 'subagents', count })),
  ),
  { maxLength: 30 },
)

test('in any order of events, an agent at work holds the lock, and an exit is final', () => {
  fc.assert(
    fc.property(signals, (all) => {
      let turn = firstTurn()
      for (const signal of all) {
        const before = turn
        turn = advance(turn, signal)
        const { state } = statusOfTurn(turn)
        expect(state === 'busy' || state === 'waiting').toBe(![undefined, 'changing'].includes(lockOf(turn)))
        if (before.phase === 'exited') expect(turn).toBe(before)
        if (before.lock === 'preparing' && signal.type.startsWith('turn-'))
          expect(turn.lock).toBe('preparing')
      }
    }),
  )
})

function fold(events: any[]) {
  const items: any[] = []
  const folder = new ItemFolder(0, (item) => (items[item.position] = item))
  for (const event of events) folder.fold(event)
  folder.endTurn()
  return items
}

test('streamed text comes out whole however it is cut, also past the size of one item', () => {
  const pieces = fc.array(fc.integer({ min: 1, max: 100_000 }), { minLength: 1, maxLength: 6 })
  fc.assert(
    fc.property(pieces, fc.constantFrom('a', undefined), (lengths, id) => {
      const texts = lengths.map((length, index) => String(index).repeat(length))
      const whole = id ? [{ type: 'text', kind: 'assistant', id, text: texts.join(''), isWhole: true }] : []
      const items = fold([...texts.map((text) => ({ type: 'text', kind: 'assistant', id, text })), ...whole])
      expect(items.map(({ text }) => text).join('') === texts.join('')).toBe(true)
      expect(Math.max(...items.map(({ text }) => text.length))).toBeLessThanOrEqual(128 * 1024)
    }),
    { numRuns: 40 },
  )
})

test('a denial stands, a tool without a result is closed, and a plan is one item a turn', () => {
  const plan = (status: string) => ({ type: 'plan', steps: [{ text: 'Step', status }] })
  const events = [
    { type: 'tool', id: 'a', title: 'A' },
    plan('active'),
    { type: 'tool', id: 'b', title: 'B', output: 'x' },
    { type: 'tool', id: 'b', moreOutput: 'y' },
    ...['denied', 'failed'].map((status) => ({ type: 'tool', id: 'a', status })),
    plan('done'),
  ]
  expect(fold(events)).toMatchObject([
    { status: 'denied' },
    { steps: [{ status: 'done' }] },
    { status: 'stopped', output: 'xy' },
  ])
})

test('Claude Code’s reasoning and steps are read, and no shape of message throws', () => {
  const messages = new ClaudeMessages()
  const said = (type: string, ...content: object[]) => messages.read({ type, message: { content } })
  const events = [
    ...said(
      'assistant',
      { type: 'thinking', thinking: 'Hm' },
      { type: 'tool_use', id: 't', name: 'TaskCreate', input: { subject: 'Test it' } },
    ),
    ...said('user', { type: 'tool_result', tool_use_id: 't', content: 'Task #1 created' }),
    ...said('assistant', {
      type: 'tool_use',
      id: 'u',
      name: 'TaskUpdate',
      input: { taskId: '1', status: 'in_progress' },
    }),
  ]
  expect(fold(events)).toMatchObject([
    { kind: 'reasoning', text: 'Hm' },
    { kind: 'plan', steps: [{ text: 'Test it', status: 'active' }] },
  ])
  const block = fc.record({
    type: fc.constantFrom('text', 'tool_use', 'tool_result'),
    name: fc.constantFrom('Edit', 'Bash', 'TodoWrite'),
    input: fc.jsonValue(),
    content: fc.jsonValue(),
  })
  fc.assert(
    fc.property(
      fc.constantFrom('user', 'assistant'),
      fc.oneof(block, fc.jsonValue()),
      (type, content) => void fold(said(type, content as object)),
    ),
  )
})
