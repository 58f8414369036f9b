import { expect, test } from 'vitest'
import { bindingsOf, commandForKey, holderOf, readKeys } from './bindings'
import { parseChord } from './chords'
import type { KeyPress } from './chords'
import { COMMANDS, COMMAND_IDS } from './commands'

const NO_MODIFIER = { metaKey: false, ctrlKey: false, shiftKey: false, altKey: false }
const CTRL_SHIFT = { ctrlKey: true, shiftKey: true }

const commandOn = (platform: string, key: string, code: string, held: Partial<KeyPress>) =>
  commandForKey({ key, code, ...NO_MODIFIER, ...held }, bindingsOf({}, platform))

const withEach = (modifiers: string, keys: string) => keys.split(' ').map((key) => `${modifiers}+${key}`)

/** What each system acts on as it comes, and the keys of the menu's roles there. Copy and Paste mean the same to Muster. */
const TAKEN = {
  darwin: [
    ...withEach('Cmd', 'A H M Q X Z ` Space Tab F1 F2 F3 F5'),
    ...withEach('Shift+Cmd', 'A M Q Y Z 3 4 5 6 / ` Space Tab'),
    ...withEach('Option+Cmd', 'D H I M W 8 = - Space Escape F5'),
    ...withEach('Ctrl+Cmd', 'D F Q Space'),
    ...withEach('Ctrl', 'Up Down Left Right Space F1 F2 F3 F4 F5 F6 F7 F8'),
  ],
  win32: [...withEach('Ctrl+Shift', '0 Escape Q F12'), ...withEach('Alt', 'F4 Space Tab Escape'), 'F11'],
  linux: [...withEach('Ctrl+Shift', 'U Q F12'), ...withEach('Alt', 'F2 F4 Space Tab'), 'F11'],
}

test.for(Object.entries(TAKEN))(
  'on %s each default is its own, and not the system’s',
  ([platform, taken]) => {
    const bindings = bindingsOf({}, platform)
    expect(Object.keys(bindings)).toEqual(COMMAND_IDS.filter((id) => COMMANDS[id].key))
    expect(Object.values(bindings).map(parseChord)).toEqual(Object.values(bindings))
    expect(taken.map(parseChord)).not.toContain(undefined)
    expect(taken.flatMap((chord) => holderOf(parseChord(chord), bindings) ?? [])).toEqual([])
  },
)

test('a stored choice holds on macOS, of a chord that is or was a default', () => {
  const bindings = bindingsOf({ 'task.run': 'Cmd+X', 'go.usage': 'Cmd+U' }, 'darwin')
  expect(bindings).toMatchObject({ 'task.run': 'Meta+X', 'go.usage': 'Meta+U' })
  expect(bindings['view.processes']).toBeUndefined()
})

test('the defaults follow the platform and work on other layouts', () => {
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
