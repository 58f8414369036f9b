import { expect, test } from 'vitest'
import { sidebarRows } from './rows'

test('a task is listed under its parent, or alone once the parent is archived', () => {
  const tasks = [
    { id: 'parent' },
    { id: 'archived', archived: true },
    { id: 'child', parentId: 'parent' },
    { id: 'orphan', parentId: 'archived' },
    { id: 'grandchild', parentId: 'child' },
  ].map((task) => [task.id, { ...task, projectId: 'api' }])
  const rows = sidebarRows(
    { projects: { api: { host: 'local' } as any }, tasks: Object.fromEntries(tasks) },
    [],
    [],
    ['local'],
  )
  expect(rows.slice(1).map(({ id, depth }: any) => `${depth} ${id}`)).toEqual([
    '0 orphan',
    '0 parent',
    '1 child',
    '2 grandchild',
  ])
})
