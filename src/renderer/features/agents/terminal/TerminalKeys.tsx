import type { Terminal } from '@xterm/xterm'
import type { ReactElement } from 'react'

const KEYS = [
  { name: 'Escape', face: 'Esc', text: '\x1b' },
  { name: 'Tab', face: 'Tab', text: '\t' },
  { name: 'Control C', face: '^C', text: '\x03' },
  { name: 'Left', face: '←', text: '\x1b[D' },
  { name: 'Up', face: '↑', text: '\x1b[A' },
  { name: 'Down', face: '↓', text: '\x1b[B' },
  { name: 'Right', face: '→', text: '\x1b[C' },
  { name: 'Enter', face: 'Enter', text: '\r' },
]

/** The keys that an agent's dialogs need and that a keyboard on the screen lacks. */
export function TerminalKeys({ terminal }: { terminal: Terminal }): ReactElement {
  const press = (text: string): void =>
    terminal.input(terminal.modes.applicationCursorKeysMode ? text.replace('[', 'O') : text)
  return (
    <div role="group" aria-label="Terminal keys" className="flex shrink-0 overflow-x-auto border-t bg-panel">
      {KEYS.map(({ name, face, text }) => (
        <button
          key={name}
          type="button"
          aria-label={name}
          className="h-11 flex-1 text-soft active:bg-selected"
          // The keyboard stays as it is, up or down.
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => press(text)}
        >
          {face}
        </button>
      ))}
    </div>
  )
}
