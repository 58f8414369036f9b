import { expect, test } from 'vitest'
import { isBypass } from './bypass'

test('a mode that never asks is known by its many names', () => {
  const bypassing = [
    'bypassPermissions',
    'YOLO',
    'full-access',
    'agent_full_access',
    'allow all',
    'skip-permissions',
  ]
  const others = ['ask', 'edit', 'plan', 'acceptEdits', 'autoEdit', 'read-only', 'default', undefined]
  expect([...bypassing, ...others].filter((mode) => isBypass(mode))).toEqual(bypassing)
})
