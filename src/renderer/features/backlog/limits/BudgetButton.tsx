import { Gauge } from 'lucide-react'
import type { ReactElement } from 'react'
import { runCommand } from '@/shell/commands/run'
import { IconButton } from '@/ui/Button'

export function BudgetButton(): ReactElement {
  return (
    <IconButton
      label="Budget of the backlog"
      command="backlog.budget"
      onClick={() => runCommand('backlog.budget')}
    >
      <Gauge />
    </IconButton>
  )
}
