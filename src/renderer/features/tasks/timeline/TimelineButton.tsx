import { ScrollText } from 'lucide-react'
import type { ReactElement } from 'react'
import { runCommand } from '@/shell/commands/run'
import { useIsPanelShown } from '@/shell/panels/store'
import { IconButton } from '@/ui/Button'

export function TimelineButton(): ReactElement {
  return (
    <IconButton
      label="Timeline"
      command="view.timeline"
      aria-pressed={useIsPanelShown('timeline')}
      className="-mr-1.5 aria-pressed:bg-selected"
      onClick={() => runCommand('view.timeline')}
    >
      <ScrollText />
    </IconButton>
  )
}
