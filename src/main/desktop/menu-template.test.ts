import { expect, test } from 'vitest'
import { COMMANDS, COMMAND_IDS, commandForKey } from '@shared/commands'
import { menuTemplate } from './menu-template'

const items = (platform: NodeJS.Platform) =>
  menuTemplate(platform, () => undefined).flatMap(({ submenu }) => (Array.isArray(submenu) ? submenu : []))
const press = (key: string, code: string, modifiers: object) => ({
  key,
  code,
  metaKey: false,
  ctrlKey: false,
  shiftKey: false,
  altKey: false,
  ...modifiers,
})

test('outside macOS the menu has every command, and claims no plain Ctrl key', () => {
  expect(
    items('win32')
      .flatMap(({ id }) => id ?? [])
      .sort(),
  ).toEqual(COMMAND_IDS.toSorted())
  for (const { accelerator = 'Ctrl+Shift+', role } of items('linux')) {
    expect(accelerator).toMatch(/^Ctrl\+Shift\+/)
    expect([undefined, 'quit', 'togglefullscreen', 'toggleDevTools']).toContain(role)
  }
})

test('macOS gets its application menu, native editing and Cmd', () => {
  expect(items('darwin').map(({ role }) => role)).toEqual(
    expect.arrayContaining(['about', 'quit', 'copy', 'paste']),
  )
  expect(items('darwin').find(({ id }) => id === 'task.new')?.accelerator).toBe('Cmd+N')
})

test('shortcuts are unique, follow the platform and work on other layouts', () => {
  const keys = COMMAND_IDS.flatMap((id) => COMMANDS[id].key ?? [])
  expect(new Set(keys).size).toBe(keys.length)
  expect(commandForKey(press('n', 'KeyN', { metaKey: true }), 'darwin')).toBe('task.new')
  expect(commandForKey(press('n', 'KeyN', { ctrlKey: true }), 'linux')).toBeUndefined()
  expect(commandForKey(press('Т', 'KeyN', { ctrlKey: true, shiftKey: true }), 'linux')).toBe('task.new')
  expect(commandForKey(press('N', 'KeyL', { ctrlKey: true, shiftKey: true }), 'linux')).toBe('task.new')
})
