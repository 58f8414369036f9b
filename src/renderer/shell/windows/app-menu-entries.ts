import type { MENUS } from '@shared/command-spec'
import { COMMANDS, COMMAND_IDS } from '@shared/commands'
import { FRAME_ACTIONS } from '@shared/windows'
import type { FrameAction } from '@shared/windows'
import { useShortcuts } from '@/ui/Shortcut'
import { desktop } from '@/ui/desktop'
import { useFrame } from '@/ui/frame'
import { canRun, runCommand } from '../commands/run'

export type MenuName = (typeof MENUS)[number]

export interface AppMenuEntry {
  label: string
  keys?: string
  isDisabled?: boolean
  /** A line goes above it. */
  separated?: boolean
  run: () => unknown
}

const actionEntry = (action: FrameAction, separated = false): AppMenuEntry => ({
  ...FRAME_ACTIONS[action],
  separated,
  run: () => desktop.runFrameAction(action),
})

function actionsIn(menu: MenuName): AppMenuEntry[] {
  if (menu === 'View') return [actionEntry('fullScreen', true), actionEntry('devTools')]
  if (menu !== 'File') return []
  return [
    actionEntry('quit', true),
    ...(useFrame.getState().isQuitWaiting ? [actionEntry('callOffQuit')] : []),
  ]
}

/** The same as the system's menu has, with what does not apply now disabled. */
export function entriesOf(menu: MenuName): AppMenuEntry[] {
  const editing = menu === 'Edit' ? (['terminal.copy', 'terminal.paste'] as const) : []
  const ids = [...editing, ...COMMAND_IDS.filter((id) => COMMANDS[id].menu === menu)]
  const commands = ids.map((id) => ({
    label: COMMANDS[id].title,
    keys: useShortcuts.getState()[id],
    isDisabled: !canRun(id),
    separated: COMMANDS[id].separated,
    run: () => runCommand(id),
  }))
  return [...commands, ...actionsIn(menu)]
}
