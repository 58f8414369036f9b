import { desktop } from '../desktop'
import { useEngine } from '../engine/store'
import type { MenuEntry } from '../ui/Menu'
import { showBeside, startSession } from '../workspace/actions'
import { useWorkspace } from '../workspace/store'

export function taskMenu(id: string): MenuEntry[] {
  const { tasks, sessions } = useEngine.getState()
  const path = tasks[id]?.path ?? sessions[id]?.cwd ?? ''
  return [
    { label: 'Show Beside', isDisabled: useWorkspace.getState().current === id, run: () => showBeside(id) },
    { label: 'New Shell', run: () => startSession(id, { provider: 'shell' }) },
    'separator',
    { label: 'Copy Path', run: () => desktop.writeClipboard(path) },
    { label: 'Show Folder', run: () => desktop.showInFolder(path) },
  ]
}
