import type { ReactElement } from 'react'
import type { Task } from '@shared/model'
import { oneLine } from '@shared/text'
import { Checkbox } from '@/ui/Checkbox'

export interface Choices {
  isPrivate: boolean
  setsUpTasks: boolean
}

interface Props {
  choices: Choices
  canBePrivate: boolean
  /** Those that saving could set up. */
  tasks: Task[]
  onChange: (choices: Choices) => void
}

const TITLE_LENGTH = 40

export function SaveChoices({ choices, canBePrivate, tasks, onChange }: Props): ReactElement {
  const [first] = tasks
  return (
    <div className="flex flex-col gap-1.5 empty:hidden">
      {canBePrivate && (
        <Checkbox isOn={choices.isPrivate} onChange={(isPrivate) => onChange({ ...choices, isPrivate })}>
          Keep it out of the repository
        </Checkbox>
      )}
      {first && (
        <Checkbox
          isOn={choices.setsUpTasks}
          onChange={(setsUpTasks) => onChange({ ...choices, setsUpTasks })}
        >
          Also set up{' '}
          {tasks.length > 1
            ? `the ${tasks.length} existing tasks`
            : `“${oneLine(first.title, TITLE_LENGTH)}”`}{' '}
          now
        </Checkbox>
      )}
    </div>
  )
}
