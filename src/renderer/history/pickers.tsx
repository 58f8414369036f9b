import { GitBranch, MessageSquare, SquareTerminal } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Mode } from '@shared/model'
import { useEngine } from '../engine/store'
import { Picker } from '../ui/Picker'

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

/** No task stands for the conversation's own folder. */
export function TaskPicker({
  host,
  value = '',
  onChange,
}: {
  host: string
  value: string | undefined
  onChange: (taskId: string | undefined) => void
}): ReactElement {
  const tasks = useEngine((state) => state.tasks)
  const projects = useEngine((state) => state.projects)
  const others = Object.values(tasks)
    .filter((task) => task.host === host && !task.archived && !task.missing)
    .reverse()
    .map(({ id, title, projectId }) => ({ value: id, label: title, note: projects[projectId]?.name }))
  return (
    <Picker
      label="Task"
      icon={<GitBranch />}
      choices={[{ value: '', label: 'Its own folder' }, ...others]}
      value={value}
      onChange={(id) => onChange(id || undefined)}
    />
  )
}
