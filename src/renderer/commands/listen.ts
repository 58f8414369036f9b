import { commandForKey } from '@shared/commands'
import type { CommandId } from '@shared/commands'
import { desktop } from '../desktop'
import { LOCAL, useEngine } from '../engine/store'
import { useOverlays } from '../ui/overlays'
import { ACTIONS } from './actions'
import { resolvers, runCommand } from './run'

/** In a text field these keys copy, paste and select. */
const EDITING_COMMANDS: CommandId[] = ['terminal.copy', 'terminal.paste', 'go.nextTask', 'go.previousTask']

const isInTextField = (): boolean =>
  document.activeElement?.matches('input, textarea:not(.xterm-helper-textarea)') ?? false

function run(command: CommandId): void {
  const isBehindDialog =
    useOverlays.getState().dialog !== undefined && /^(session|go|terminal)\./.test(command)
  if (useEngine.getState().hosts[LOCAL] && !isBehindDialog) runCommand(command)
}

export function listenForCommands(): void {
  Object.assign(resolvers, ACTIONS)
  desktop.onCommand(run)
  window.addEventListener(
    'keydown',
    (event) => {
      const command = commandForKey(event, desktop.platform)
      if (!command || (EDITING_COMMANDS.includes(command) && isInTextField())) return
      event.preventDefault()
      event.stopPropagation()
      run(command)
    },
    { capture: true },
  )
}
