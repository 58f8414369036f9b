import { useEffect, useEffectEvent, useState } from 'react'
import type { ReactElement } from 'react'
import { pressedChord } from '@shared/chords'
import type { Chord } from '@shared/chords'
import { labelOf } from '@/shell/commands/bindings'
import { isMac } from '@/ui/desktop'

const MODIFIER_KEYS = ['Control', 'Alt', 'AltGraph', 'Shift', 'Meta']

interface Props {
  title: string
  chord: Chord | undefined
  onRecord: (chord: Chord | undefined) => void
}

/** Shows a chord. Once pressed, it takes the next one that is typed. */
export function ChordRecorder({ title, chord, onRecord }: Props): ReactElement {
  const [request, setRequest] = useState<string>()
  const isRecording = request !== undefined

  const take = useEffectEvent((event: KeyboardEvent) => {
    const pressed = pressedChord(event)
    if (MODIFIER_KEYS.includes(event.key) || (!pressed && event.key === 'Tab')) return
    event.preventDefault()
    event.stopPropagation()
    const isRemoval = event.key === 'Backspace' || event.key === 'Delete'
    if (pressed || isRemoval) onRecord(pressed)
    else if (event.key !== 'Escape') return setRequest(isMac ? 'Hold ⌘, ⌃ or ⌥' : 'Hold Ctrl or Alt')
    setRequest(undefined)
  })
  useEffect(() => {
    if (!isRecording) return undefined
    // On the window, which hears Escape before the dialog does.
    const listener = (event: KeyboardEvent): void => take(event)
    window.addEventListener('keydown', listener, { capture: true })
    return () => window.removeEventListener('keydown', listener, { capture: true })
  }, [isRecording])

  const text = request ?? (chord ? labelOf(chord) : 'None')
  return (
    <button
      type="button"
      aria-label={`${title}: ${text}`}
      data-recording={isRecording || undefined}
      className={`h-6.5 min-w-30 shrink-0 rounded-md border px-2 text-xs hover:border-line-strong data-recording:border-accent data-recording:text-accent ${chord ? 'bg-panel' : 'border-transparent text-faint'}`}
      onClick={({ currentTarget }) => {
        currentTarget.focus()
        setRequest('Press the keys…')
      }}
      onBlur={() => setRequest(undefined)}
    >
      {text}
    </button>
  )
}
