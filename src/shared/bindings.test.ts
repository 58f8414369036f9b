import { expect, test } from 'vitest'
import { bindingsOf, commandForKey, readKeys } from './bindings'
import type { KeyPress } from './chords'
import { COMMANDS, COMMAND_IDS } from './commands'

const NO_MODIFIER = { metaKey: false, ctrlKey: false, shiftKey: false, altKey: false }
const CTRL_SHIFT = { ctrlKey: true, shiftKey: true }

const commandOn = (platform: string, key: string, code: string, held: Partial<KeyPress>) =>
  commandForKey({ key, code, ...NO_MODIFIER, ...held }, bindingsOf({}, platform))

test('the defaults are unique, follow the platform and work on other layouts', () => {
  expect(Object.keys(bindingsOf({}, 'linux'))).toEqual(COMMAND_IDS.filter((id) => COMMANDS[id].key))
  expect(commandOn('darwin', 'n', 'KeyN', { metaKey: true })).toBe('task.new')
  expect(commandOn('darwin', '+', 'Equal', { metaKey: true, shiftKey: true })).toBe('view.fontLarger')
  expect(commandOn('linux', 'n', 'KeyN', { ctrlKey: true })).toBeUndefined()
  expect(commandOn('linux', 'Т', 'KeyN', CTRL_SHIFT)).toBe('task.new')
  expect(commandOn('linux', 'N', 'KeyL', CTRL_SHIFT)).toBe('task.new')
})

test('a chosen chord replaces the default and takes it from another command', () => {
  const bindings = bindingsOf({ 'GO.USAGE': 'shift+ctrl+b', 'task.new': '', 'go.inbox': 'cmd+i' }, 'linux')
  expect(bindings).toMatchObject({ 'go.usage': 'Ctrl+Shift+B', 'go.inbox': 'Meta+I' })
  expect([bindings['go.board'], bindings['task.new']]).toEqual([undefined, undefined])
})

test('a command’s earlier id still binds it', () => {
  expect(bindingsOf({ 'github.push': 'F2' }, 'linux')['task.push']).toBe('F2')
})

test('a bad entry is named, and costs nothing else', () => {
  const keys = { 'go.nowhere': 'F2', 'go.board': 'Crtl+B', 'go.grid': 7, 'go.usage': 'F2' }
  expect(readKeys(keys).problems).toEqual([
    'keys.go.nowhere: no such command',
    expect.stringContaining('keys.go.board: "Crtl+B" is not a chord'),
    expect.stringContaining('keys.go.grid: 7 is not a chord'),
  ])
  expect(bindingsOf(keys, 'linux')).toEqual({ ...bindingsOf({}, 'linux'), 'go.usage': 'F2' })
})
