import { expect, test } from 'vitest'
import { forEachTask } from './each'

test('a failure stops no other task, and those with one cause are named together', async () => {
  const done: string[] = []
  const tasks = ['a', 'b', 'c', 'd'].map((title) => ({ title }))
  const running = forEachTask(tasks, ({ title }) => {
    if (title === 'c') return done.push(title)
    throw new Error(title === 'b' ? 'It is busy.' : 'It is locked.')
  })
  await expect(running).rejects.toThrow(/^“a”.* “d”: It is locked. “b”: It is busy. The rest went through.$/)
  expect(done).toEqual(['c'])
})
