import { expect, test } from 'vitest'
import type { Project } from '@shared/model'
import { whatGoesAlong } from './describe'

test('a push is silent about earlier commits only where there are known to be none', () => {
  const project = (ahead: number) =>
    ({ defaultBranch: 'main', remotes: ['origin', 'backup'], upstream: { ahead } }) as Project
  expect(whatGoesAlong(project(0), 'main', 'origin')).toBeUndefined()
  expect(whatGoesAlong(project(2), 'main', 'origin')).toBe('2 earlier unpushed commits of main go along.')
  expect(whatGoesAlong(project(0), 'main', 'backup')).toContain('of main that backup lacks')
  expect(whatGoesAlong(project(0), 'release', 'origin')).toContain('of release that origin lacks')
})
