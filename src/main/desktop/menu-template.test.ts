import { expect, test } from 'vitest'
import { bindingsOf } from '@shared/bindings'
import { COMMANDS, COMMAND_IDS } from '@shared/commands'
import { menuTemplate } from './menu-template'

const items = (platform: NodeJS.Platform) =>
  menuTemplate(platform, bindingsOf({}, platform), () => undefined).flatMap(({ submenu }) =>
    Array.isArray(submenu) ? submenu : [],
  )

test('outside macOS the menu has every command that names one, and claims no plain Ctrl key', () => {
  expect(
    items('win32')
      .flatMap(({ id }) => id ?? [])
      .sort(),
  ).toEqual([...COMMAND_IDS.filter((id) => COMMANDS[id].menu), 'terminal.copy', 'terminal.paste'].sort())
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
