import { expect, test, vi } from 'vitest'
import type { Task } from '@shared/model'
import { sidebarRows, stageRows } from './rows'

vi.mock('@/ui/desktop', () => ({ isBrowser: false }))

function listed(tasks: Partial<Task>[]): string[] {
  const held = Object.fromEntries(tasks.map((task) => [task.id, { ...task, projectId: 'api' }]))
  return sidebarRows({ projects: { api: { host: 'local' } as any }, tasks: held }, [], [], ['local'])
    .slice(1)
    .map(({ id, depth = 0, nesting = '' }: any) => `${depth} ${id} ${nesting}`.trim())
}

test('a task is listed under its parent, or alone once the parent is archived', () => {
  expect(
    listed([
      { id: 'parent' },
      { id: 'archived', archived: true },
      { id: 'child', parentId: 'parent' },
      { id: 'orphan', parentId: 'archived' },
      { id: 'grandchild', parentId: 'child' },
    ]),
  ).toEqual(['0 orphan', '0 parent', '1 child delegation', '2 grandchild delegation'])
})

test('the stack comes before delegation, and hides no task where the two form a circle', () => {
  expect(
    listed([
      { id: 'lead', onTaskId: 'groundwork' },
      { id: 'groundwork', parentId: 'lead' },
      { id: 'both', parentId: 'lead', onTaskId: 'groundwork' },
    ]),
  ).toEqual(['0 groundwork', '1 both stack', '1 lead stack'])
})

test('a long backlog comes after what has started, in its order, and only its front is listed', () => {
  const waiting = Array.from(
    { length: 1000 },
    (_, rank) => ({ id: `w${rank}`, stage: 'backlog', rank }) as const,
  )
  expect(listed([{ id: 'live' }, ...waiting.map((task) => ({ ...task, host: 'local' }))])).toEqual([
    '0 live',
    ...[0, 1, 2, 3, 4].map((rank) => `0 w${rank}`),
    '0 more api',
  ])
})

test('by stage, the longest wait comes first, and empty stages and archived tasks are left out', () => {
  const tasks: any = {
    late: { id: 'late', stage: 'needs-you', stageSince: 2 },
    early: { id: 'early', stage: 'needs-you', stageSince: 1 },
    gone: { id: 'gone', stage: 'review', archived: true },
    resting: { id: 'resting', stage: 'idle' },
    far: { id: 'far', stage: 'idle', isStale: true },
  }
  expect(stageRows({ projects: {}, tasks }, ['loose'], ['idle']).map(({ id }) => id)).toEqual([
    'needs-you',
    'early',
    'late',
    'idle',
    'stale',
    'far',
    'Other sessions',
    'loose',
  ])
})
