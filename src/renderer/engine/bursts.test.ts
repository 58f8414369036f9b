import { expect, test, vi } from 'vitest'
import { takeChange } from './bursts'
import { useEngine } from './store'

const update = (id: string, stage: string) =>
  takeChange('local', { type: 'task.updated', taskId: id, task: { id, stage } } as any)

test('a thousand waiting tasks are drawn twice, and no later change is overtaken', () => {
  vi.useFakeTimers()
  const sizes: number[] = []
  useEngine.subscribe(({ tasks }) => sizes.push(Object.keys(tasks).length))
  for (let index = 0; index < 1000; index++) update(`${index}`, 'backlog')
  vi.runAllTimers()
  expect(sizes).toEqual([1, 1000])

  for (const id of ['0', '1', '2']) update(id, 'backlog')
  update('1', 'working')
  takeChange('local', { type: 'task.removed', taskId: '2' } as any)
  vi.runAllTimers()
  const { tasks } = useEngine.getState()
  expect([tasks[1]?.stage, tasks[2]]).toEqual(['working', undefined])
  vi.useRealTimers()
})
