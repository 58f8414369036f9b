import { ChevronDown, Globe } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Task } from '@shared/model'
import type { Listener } from '@shared/preview-contract'
import { oneLine } from '@shared/text'
import type { Held } from '@/engine/store'
import { ToolLabel } from '@/shell/TitleBar'
import { Button } from '@/ui/Button'
import { DropdownMenu } from '@/ui/Menu'
import type { MenuEntry } from '@/ui/Menu'
import { attempt } from '@/ui/overlays'
import { useIsPhone } from '@/ui/phone'
import { useListeners } from './listeners'
import { openPort } from './tabs'

const NAME_LENGTH = 30
const LOOK = '-mr-1.5 text-accent! tabular-nums phone:mr-0'

const nameOf = ({ name }: Listener): string => oneLine(name, NAME_LENGTH)

/** In a task's header, for as long as it listens on a port. */
export function PreviewOffer({ task }: { task: Held<Task> }): ReactElement | undefined {
  const listeners = useListeners(task) ?? []
  const [first] = listeners
  if (!first) return undefined
  const face = (
    <>
      <Globe />
      <ToolLabel>:{first.port}</ToolLabel>
    </>
  )
  const entries = (): MenuEntry[] =>
    listeners.map((one) => ({
      label: `Port ${one.port} · ${nameOf(one)}`,
      run: () => openPort(task, one.port),
    }))
  if (listeners.length > 1)
    return (
      <DropdownMenu entries={entries}>
        <Button
          look="quiet"
          className={LOOK}
          tip="Preview a port"
          aria-label={`Preview one of ${listeners.length} ports`}
        >
          {face}
          <ChevronDown className="-ml-0.5 phone:hidden" />
        </Button>
      </DropdownMenu>
    )
  return (
    <Button
      look="quiet"
      className={LOOK}
      tip={`Preview port ${first.port}`}
      command="preview.open"
      aria-label={`Preview port ${first.port}`}
      onClick={() => attempt(() => openPort(task, first.port))}
    >
      {face}
    </Button>
  )
}

/** A phone's header has no tools. */
export const PhoneOffer = ({ task }: { task: Held<Task> }): ReactElement | false =>
  useIsPhone() && <PreviewOffer task={task} />
