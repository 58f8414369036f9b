import { expect, test } from 'vitest'
import { newsOf } from './news'

function told(stage: string, finish?: string): string[] {
  const state = (now: string): any => ({
    sessions: {},
    tasks: { a: { id: 'a', title: 'A', reason: 'Why.', stage: now, finish } },
  })
  return newsOf(state(stage), state('working'))
}

test('unattended work is announced only when it needs the user', () => {
  const stages = ['needs-you', 'review', 'landed', 'backlog']
  expect(stages.flatMap((stage) => told(stage, 'land'))).toEqual(['A needs you. Why.'])
  expect(stages.flatMap((stage) => told(stage))).toEqual([
    'A needs you. Why.',
    'A is ready to review.',
    'A has landed.',
  ])
})
