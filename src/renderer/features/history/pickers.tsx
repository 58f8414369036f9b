import { MessageSquare, SquareTerminal } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Mode } from '@shared/model'
import { Picker } from '@/ui/Picker'

const MODE_NAMES: Record<Mode, string> = { terminal: 'Terminal', chat: 'Chat' }

/** The wanted mode if it is on offer, or else one that is. */
export const modeAmong = (modes: Mode[], wanted: Mode | undefined): Mode =>
  modes.find((mode) => mode === wanted) ?? modes[0] ?? 'terminal'

export function ModePicker({
  modes,
  value,
  onChange,
}: {
  modes: Mode[]
  value: Mode
  onChange: (mode: Mode) => void
}): ReactElement {
  return (
    <Picker
      label="Mode"
      icon={value === 'chat' ? <MessageSquare /> : <SquareTerminal />}
      choices={(['terminal', 'chat'] as const).map((mode) => ({
        value: mode,
        label: MODE_NAMES[mode],
        isDisabled: !modes.includes(mode),
        note: modes.includes(mode) ? undefined : 'Not with this agent',
      }))}
      value={value}
      onChange={(mode) => onChange(mode as Mode)}
    />
  )
}
