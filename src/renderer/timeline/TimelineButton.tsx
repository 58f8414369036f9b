import { ScrollText } from 'lucide-react'
import type { ReactElement } from 'react'
import { runCommand } from '../commands/run'
import { IconButton } from '../ui/Button'
import { useIsTimelineShown } from '../workspace/side-panels'

export function TimelineButton(): ReactElement {
  return (
    <IconButton
      label="Timeline"
      command="view.timeline"
      aria-pressed={useIsTimelineShown()}
      className="-mr-1.5 aria-pressed:bg-selected"
      onClick={() => runCommand('view.timeline')}
    >
      <ScrollText />
    </IconButton>
  )
}
