import { expect, test, vi } from 'vitest'
import { heldTask } from '@/engine/older-tasks'
import { labelOf, summaryOf } from '@/engine/task-look'
import { boardColumns, boardLanes } from './columns'

vi.mock('@/ui/desktop', () => ({ isBrowser: false }))

test('columns follow the stage alone, with the longest wait first', () => {
  const tasks = [
    { id: 'late', stage: 'needs-you', stageSince: 2 },
    { id: 'early', stage: 'needs-you', stageSince: 1 },
    { id: 'read', stage: 'review', stageSince: 1 },
    { id: 'unread', stage: 'review', stageSince: 2, unread: true },
    { id: 'landed', stage: 'landed' },
    { id: 'archived', stage: 'landed', archived: true },
    { id: 'last', stage: 'backlog', rank: 2, pinned: true },
    { id: 'next', stage: 'backlog', rank: 1.5 },
    { id: 'lost', stage: 'working', isStale: true },
  ].map((task) => [task.id, { ...task, host: 'local' }])
  expect(boardColumns({ projects: {}, sessions: {}, tasks: Object.fromEntries(tasks) }, '')).toEqual([
    ['early', 'late'],
    [],
    ['unread', 'read'],
    [],
    ['landed'],
    ['next', 'last'],
    ['lost'],
  ])
})

test('a backlog takes the first lane, and the board has no more lanes for it', () => {
  const lanes = (idle: string[], backlog: string[]) =>
    boardLanes([[], [], [], idle, [], backlog, []], backlog.length > 0).map((lane) =>
      lane.map(({ stage }) => stage).join('/'),
    )
  expect(lanes([], [])).toEqual(['needs-you', 'working', 'review', 'idle', 'landed'])
  expect(lanes([], ['a'])).toEqual(['backlog', 'needs-you', 'working', 'review', 'landed'])
  expect(lanes(['b'], ['a'])).toEqual(['backlog', 'needs-you', 'working', 'review/idle', 'landed'])
})

test('a card has the last words of an agent at rest, and otherwise the reason', () => {
  const said = (stage: string) => summaryOf({ stage, reason: 'Why', lastReply: 'Words' } as any)
  expect(['needs-you', 'working', 'review', 'idle'].map(said)).toEqual(['Why', 'Why', 'Words', 'Words'])
})

test('a task from an earlier engine can be shown, and is not called idle', () => {
  const task = heldTask({ archived: false, createdAt: 1 } as any, 'local')
  expect([task.lifecycle.state, labelOf(task).word]).toEqual(['active', 'No signal'])
})
