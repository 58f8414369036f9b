import type { KeyboardEvent, MenuItemConstructorOptions as Item } from 'electron'
import type { Bindings } from '@shared/bindings'
import type { CommandSpec } from '@shared/command-spec'
import { COMMANDS, COMMAND_IDS } from '@shared/commands'
import type { CommandId } from '@shared/commands'
import { FRAME_ACTIONS } from '@shared/windows'

export type RunCommand = (command: CommandId, isByKey: boolean) => void

export function menuTemplate(platform: NodeJS.Platform, bindings: Bindings, run: RunCommand): Item[] {
  const isMac = platform === 'darwin'
  const separator: Item = { type: 'separator' }

  function item(id: CommandId): Item {
    const accelerator = bindings[id]?.replace('Meta', isMac ? 'Cmd' : 'Super')
    return {
      id,
      label: COMMANDS[id].title,
      accelerator,
      // The page handles the keys. macOS ignores this, and gives the menu each key that a page did not take.
      registerAccelerator: false,
      click: (_item, _window, event?: KeyboardEvent) => run(id, event?.triggeredByAccelerator === true),
    }
  }

  const items = (menu: CommandSpec['menu']): Item[] =>
    COMMAND_IDS.filter((id) => COMMANDS[id].menu === menu && !(isMac && id === 'app.settings')).flatMap(
      (id) => (COMMANDS[id].separated ? [separator, item(id)] : item(id)),
    )
  const roles = (...names: Item['role'][]): Item[] => names.map((role) => ({ role }))

  // Elsewhere these roles would take Ctrl+C, Ctrl+Z and the like from the terminal.
  const editing = isMac
    ? [...roles('undo', 'redo'), separator, ...roles('cut', 'copy', 'paste', 'selectAll')]
    : [item('terminal.copy'), item('terminal.paste')]
  const appMenu: Item = {
    label: 'Muster',
    submenu: [
      ...roles('about'),
      separator,
      item('app.settings'),
      separator,
      ...roles('services', 'hide', 'hideOthers', 'unhide'),
      separator,
      ...roles('quit'),
    ],
  }
  const devTools: Item = {
    role: 'toggleDevTools',
    ...(!isMac && { accelerator: FRAME_ACTIONS.devTools.keys }),
  }
  const quit: Item[] = isMac ? [] : [separator, { role: 'quit', accelerator: FRAME_ACTIONS.quit.keys }]

  return [
    ...(isMac ? [appMenu] : []),
    { label: 'File', submenu: [...items('File'), ...quit] },
    { label: 'Edit', submenu: [...editing, ...items('Edit')] },
    { label: 'View', submenu: [...items('View'), separator, ...roles('togglefullscreen'), devTools] },
    { label: 'Go', submenu: items('Go') },
    { label: 'Task', submenu: items('Task') },
    { label: 'Review', submenu: items('Review') },
    { label: 'Preview', submenu: items('Preview') },
    { label: 'Session', submenu: items('Session') },
    ...(isMac ? roles('windowMenu') : []),
    { role: 'help', label: 'Help', submenu: items('Help') },
  ]
}
