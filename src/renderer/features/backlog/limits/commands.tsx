import { ableHosts } from '@/engine/backlog'
import { machineName } from '@/engine/host-names'
import { useEngine } from '@/engine/store'
import { askForBacklogBudget } from '@/features/tasks/budget/dialogs'
import type { Commands } from '@/shell/feature'
import { ChoiceDialog } from '@/ui/ChoiceDialog'
import { openDialog } from '@/ui/overlays'
import { LimitsDialog } from './LimitsDialog'
import { limitsOf } from './limits-of'

function chooseBacklog(hosts: string[]): void {
  const [only] = hosts
  if (only && hosts.length === 1) return askForBacklogBudget(only)
  openDialog(
    <ChoiceDialog
      title="Budget of a backlog"
      label="Machine"
      choices={hosts.map((host) => ({ value: host, label: machineName(host) }))}
      onChoose={async (host) => askForBacklogBudget(host)}
    >
      Each machine has a backlog of its own.
    </ChoiceDialog>,
  )
}

export const LIMIT_COMMANDS = {
  'backlog.budget'() {
    const hosts = ableHosts(useEngine.getState())
    return hosts.length > 0 ? () => chooseBacklog(hosts) : undefined
  },
  'backlog.limits': () =>
    limitsOf(useEngine.getState().hosts).length > 0 ? () => openDialog(<LimitsDialog />) : undefined,
} satisfies Commands
