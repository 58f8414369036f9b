import { expect, test } from 'vitest'
import type { Transcript, TranscriptMessage } from '@shared/transcripts'
import { shiftAt } from '@/ui/keep-place'
import { foldMessages } from './fold-messages'
import { withNewest, withOlder } from './listing'
import type { Listing } from './listing'
import { withPage } from './mirror'

const HOUR = 3_600_000
const at = (id: string, updatedAt: number): Transcript => ({
  locator: { provider: 'claude', id },
  cwd: '/a',
  project: '/a',
  title: id,
  updatedAt,
})
const page = (transcripts: Transcript[], nextCursor?: string) => ({ transcripts, nextCursor, problems: [] })
const titles = ({ transcripts }: Listing) => transcripts.map(({ title }) => title).join('')

test('agents at work keep their places, and an old conversation that is taken up comes first', () => {
  const first = withNewest(undefined, page([at('a', 9 * HOUR + 1), at('b', 9 * HOUR), at('c', HOUR)]))
  const next = withNewest(first, page([at('c', 9 * HOUR + 9), at('b', 9 * HOUR + 5), at('a', 9 * HOUR + 1)]))
  expect(titles(next)).toBe('cab')
})

test('a fresh first page drops what was deleted, keeps older pages, and never leaves a gap unread', () => {
  const two = withOlder(
    withNewest(undefined, page([at('a', 9), at('b', 8)], 'b')),
    page([at('c', 7), at('d', 6)], 'd'),
  )
  const fresh = withNewest(two, page([at('b', 8), at('c', 7)], 'c'))
  expect([titles(fresh), fresh.nextCursor]).toEqual(['bcd', 'd'])
  expect(withNewest(two, page([at('x', 20), at('y', 19)], 'y')).nextCursor).toBe('y')
})

test('a result joins its call, and only the running turn has tools in progress', () => {
  const messages: TranscriptMessage[] = [
    { role: 'tool', text: 'from an earlier page', callId: 'z' },
    { role: 'tool_call', text: 'Lost', callId: 'a' },
    { role: 'user', text: 'Go' },
    { role: 'tool_call', text: 'Test', callId: 'b' },
    { role: 'tool', text: 'red', callId: 'b', isError: true },
    { role: 'tool_call', text: 'Again', callId: 'b' },
  ]
  const { items, itemIds } = foldMessages({ messages, from: 10 }, true)
  expect(itemIds).toEqual(['10', '11', '12', '13', '13', '15'])
  expect(items).toMatchObject([
    { output: 'from an earlier page' },
    { status: 'stopped' },
    { kind: 'user' },
    { title: 'Test', output: 'red', status: 'failed' },
    { title: 'Again', status: 'running' },
  ])
  expect(foldMessages({ messages, from: 10 }, false).items.at(-1)).toMatchObject({ status: 'stopped' })
})

const run = (from: number, end: number) => ({
  from,
  messages: Array.from({ length: end - from }, (_, offset): TranscriptMessage => ({
    role: 'user',
    text: `${from + offset}`,
  })),
})

test('pages around a far message join the tail once the gap is read', () => {
  const apart = withPage(withPage({ tail: run(8, 12) }, run(2, 4)), run(0, 2))
  expect(apart).toEqual({ tail: run(8, 12), apart: run(0, 4) })
  expect(withPage(apart, run(4, 10))).toEqual({ tail: run(0, 12) })
})

const rows = (keys: string) => keys.split('').map((key) => ({ key, height: 10 }))

test('the rows in view stay there, even when the first of them moves to the top', () => {
  expect(shiftAt(25, rows('abcde'), rows('xabcde'))).toBe(10)
  expect(shiftAt(25, rows('abcde'), rows('cabde'))).toBe(0)
})

test('a denied call shows as denied, and a write as what it replaced', () => {
  const diffs = [{ path: 'a', patch: '-old\n+new' }]
  const messages: TranscriptMessage[] = [
    { role: 'tool_call', text: 'Run', callId: 'run' },
    { role: 'tool', text: '', callId: 'run', isError: true, isDenied: true },
    { role: 'tool_call', text: 'Write', callId: 'write', diffs: [{ path: 'a', patch: '+new' }] },
    { role: 'tool', text: '', callId: 'write', diffs },
  ]
  expect(foldMessages({ messages, from: 0 }, false).items).toMatchObject([
    { status: 'denied' },
    { status: 'done', diffs },
  ])
})
