import { expect, test } from 'vitest'
import { parseRemote } from './gh'
import { nextWait } from './pull-watch'

test.for([
  'https://github.com/example/a.b.git',
  'https://token@github.com/example/a.b/',
  'git@github.com:example/a.b.git',
  'ssh://git@github.com:22/example/a.b',
])('%s names its repository', (url) => {
  expect(parseRemote('origin', url)).toMatchObject({ host: 'github.com', owner: 'example', repo: 'a.b' })
})

test('the wait doubles up to a ceiling, and starts again at a change', () => {
  const waits = (outcome: Parameters<typeof nextWait>[1]) => {
    let wait = 1
    return Array.from({ length: 6 }, () => (wait = nextWait(wait, outcome)))
  }
  expect([waits('pending'), waits('failing'), nextWait(60, 'changed')]).toEqual([
    [2, 4, 4, 4, 4, 4],
    [2, 4, 8, 16, 32, 60],
    1,
  ])
})
