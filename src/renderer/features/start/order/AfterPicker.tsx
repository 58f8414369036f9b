import { Link2 } from 'lucide-react'
import type { ReactElement, RefObject } from 'react'
import { plural } from '@shared/text'
import { useEngine } from '@/engine/store'
import { Picker } from '@/ui/Picker'
import { afterChoices } from './after-choices'
import type { Waiter } from './after-choices'

interface Props {
  waiter: Waiter
  after: string[]
  /** In place of what has been chosen, where that is listed beside it. */
  caption?: string
  onChange: (after: string[]) => void
  focusAfter?: RefObject<HTMLElement | null>
}

/** Choosing a task adds it, and choosing it again takes it out. */
export function AfterPicker({ waiter, after, caption, onChange, focusAfter }: Props): ReactElement | null {
  const tasks = useEngine((state) => state.tasks)
  const projects = useEngine((state) => state.projects)
  const choices = afterChoices({ tasks, projects }, waiter, after)
  if (choices.length === 0 && !caption) return null
  const chosen = after.length > 1 ? plural(after.length, 'task') : tasks[after[0] ?? '']?.title
  return (
    <Picker
      label="After"
      icon={<Link2 />}
      prefix={caption ? undefined : 'after'}
      placeholder={caption ?? chosen ?? 'nothing'}
      ticked={after}
      choices={choices}
      whenEmpty={choices.length === 0 ? 'There is no other task to wait for.' : undefined}
      footnote="It starts once every task that you tick has landed."
      focusAfter={focusAfter}
      onChange={(id) => onChange(after.includes(id) ? after.filter((other) => other !== id) : [...after, id])}
    />
  )
}
