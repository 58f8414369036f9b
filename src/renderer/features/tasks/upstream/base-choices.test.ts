import { expect, test } from 'vitest'
import type { Task } from '@shared/model'
import { baseChoices } from './base-choices'

test('a task is offered other tasks by title, but not itself or what stands on it', () => {
  const tasks = [
    { id: 'own' },
    { id: 'top', onTaskId: 'over' },
    { id: 'over', onTaskId: 'own' },
    { id: 'other' },
    { id: 'old', archived: true },
  ].map((task) => ({ ...task, branch: task.id, title: `Task ${task.id}`, worktree: '/w' }) as Task)
  const branches = ['old', 'top', 'over', 'own', 'other', 'main']
  expect(baseChoices({ branches, defaultBranch: 'main' }, tasks, tasks[0]).map(({ label }) => label)).toEqual(
    ['main', 'Task other', 'old'],
  )
})
