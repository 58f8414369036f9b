import { commandForKey } from '@shared/bindings'
import { pressedChord } from '@shared/chords'
import type { CommandId } from '@shared/commands'
import { LOCAL, useEngine } from '@/engine/store'
import { desktop, drawsMenu } from '@/ui/desktop'
import { useOverlays } from '@/ui/overlays'
import { isTextField } from '@/ui/selection'
import { noteAsked } from '@/ui/unasked-focus'
import { listenForAlt } from '../windows/app-menu-store'
import { currentBindings, followBindings } from './bindings'
import { runCommand } from './run'

/** In a text field these keys copy, paste and select. */
const EDITING_COMMANDS: CommandId[] = ['terminal.copy', 'terminal.paste', 'go.nextTask', 'go.previousTask']

/** A chat's composer has the keyboard all the time, so only pasting is left to it. */
function isForTextField(command: CommandId): boolean {
  const { activeElement } = document
  if (activeElement?.matches('[data-composer]')) return command === 'terminal.paste'
  return isTextField(activeElement) && EDITING_COMMANDS.includes(command)
}

/** An editor lists the chords that it keeps for itself, such as ⌘S. */
const isKept = (event: KeyboardEvent): boolean =>
  Boolean(document.activeElement?.closest(`[data-keeps~="${CSS.escape(pressedChord(event) ?? '')}"]`))

function run(command: CommandId): void {
  const isBehindDialog =
    useOverlays.getState().dialog !== undefined && /^(session|go|terminal)\./.test(command)
  if (!useEngine.getState().hosts[LOCAL] || isBehindDialog) return
  noteAsked()
  runCommand(command)
}

export function listenForCommands(): void {
  followBindings()
  desktop.onCommand(run)
  if (drawsMenu) listenForAlt()
  window.addEventListener(
    'keydown',
    (event) => {
      // Windows reports AltGr, which types characters, as Ctrl+Alt.
      if (event.getModifierState('AltGraph') || document.activeElement?.matches('[data-recording]')) return
      const command = commandForKey(event, currentBindings())
      if (!command || isForTextField(command) || isKept(event)) return
      event.preventDefault()
      event.stopPropagation()
      run(command)
    },
    { capture: true },
  )
}
