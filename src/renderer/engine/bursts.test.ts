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

test('a host’s changes are drawn together, and this machine’s at once', () => {
  vi.useFakeTimers()
  const say = (host: string, id: string, state: string) =>
    takeChange(host, { type: 'session.updated', sessionId: id, session: { id, state } } as any)
  const drawn: string[] = []
  useEngine.subscribe(({ sessions }) =>
    drawn.push(
      Object.values(sessions)
        .map(({ state }) => state)
        .join(),
    ),
  )
  for (const state of ['starting', 'busy', 'waiting']) say('far', 'a', state)
  expect(drawn).toEqual(['starting'])
  say('local', 'b', 'busy')
  expect(drawn).toEqual(['starting', 'waiting', 'waiting,busy'])
  say('far', 'a', 'idle')
  vi.runAllTimers()
  expect(drawn.at(-1)).toBe('idle,busy')
  vi.useRealTimers()
})
