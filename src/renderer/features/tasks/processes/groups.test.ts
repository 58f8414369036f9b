import { expect, test } from 'vitest'
import type { TaskProcess } from '@shared/model'
import { groupOf, headingOf } from './groups'

test.each([
  ['one', false, 'Shell'],
  ['one', true, 'Left running'],
  ['', false, 'Git, hooks and checks'],
  ['', true, 'Left running'],
])('a process of session "%s" (left: %s) is listed under %s', (sessionId, isLeft, heading) => {
  expect(headingOf(groupOf({ sessionId, isLeft } as TaskProcess), { one: { name: 'Shell' } })).toBe(heading)
})
