import { expect, test } from 'vitest'
import { OwnSettings } from './own-settings'

const hooks =
  (...payloads: unknown[]) =>
  (own: OwnSettings) =>
    payloads.forEach((one) => own.noteHook(one))
const [wide, plan] = [{ permission_mode: 'bypassPermissions' }, { permission_mode: 'plan' }]

test.for<[string, (own: OwnSettings) => void, boolean]>([
  ['Shift+Tab', (own) => own.noteKeys('\x1b[Z', false), false],
  ['a typed command', (own) => own.noteKeys('/', true), false],
  ['a slash in a sentence', (own) => own.noteKeys('/', false), true],
  ['a prompt that sets something', (own) => own.notePrompt('/plan the move'), false],
  ['a skill', (own) => own.notePrompt('/plant-trees'), true],
  ['a mode that it has entered', hooks(wide, plan, {}), false],
  ['a mode that it has left again', hooks(wide, plan, wide), true],
  ["a subagent's mode", hooks(wide, { ...plan, agent_id: 'a' }, null), true],
])('after %s', ([, act, areAsLaunched]) => {
  const own = new OwnSettings()
  act(own)
  expect(own.areAsLaunched).toBe(areAsLaunched)
})
