import { clsx } from 'clsx'
import { X } from 'lucide-react'
import { createContext, use } from 'react'
import type { DragEvent, ReactElement, ReactNode } from 'react'
import { IconButton } from '@/ui/Button'
import { ContextMenu } from '@/ui/Menu'
import type { MenuEntry } from '@/ui/Menu'
import { Tooltip } from '@/ui/Tooltip'
import { attempt } from '@/ui/overlays'
import { commandEntry } from '../commands/run'
import type { Tab } from '../feature'
import { activateTab, closeTab, moveTab } from '../navigation'
import { dragProps, endDrag, useDrag } from './drag'
import type { Group } from './layout'

export const TabPlace = createContext<{ group: Group; isFocused: boolean } | undefined>(undefined)

export function dropOn(group: Group, before?: string): (event: DragEvent) => void {
  return (event) => {
    const { tab } = useDrag.getState()
    event.stopPropagation()
    endDrag()
    if (tab) moveTab(tab, { groupId: group.id, zone: 'center', before })
  }
}

interface Props {
  tab: Tab
  name: string
  icon: ReactNode
  tooltip: () => ReactNode
  /** Read out after the name. */
  status?: string
  /** What a screen reader says of its `mark`. */
  description?: string
  look?: string
  /** After the name. A tab that has one shrinks before the strip scrolls. */
  detail?: ReactNode
  mark?: ReactNode
  menu?: () => MenuEntry[]
}

/** A tab in its strip, whatever its kind. */
export function TabFrame({
  tab,
  name,
  icon,
  tooltip,
  status,
  description,
  look,
  detail,
  mark,
  menu,
}: Props): ReactElement | null {
  const place = use(TabPlace)
  if (!place) return null
  const { group, isFocused } = place
  const isActive = group.active === tab.id
  const close = (): void => attempt(() => closeTab(tab))
  const move = (label: string, zone: 'right' | 'bottom'): MenuEntry => ({
    label,
    isDisabled: group.tabs.length < 2,
    run: () => moveTab(tab, { groupId: group.id, zone }),
  })
  const entries = (): MenuEntry[] => [
    move('Move to a Split on the Right', 'right'),
    move('Move to a Split Below', 'bottom'),
    'separator',
    ...(menu?.() ?? []),
    commandEntry('session.close'),
  ]

  return (
    <ContextMenu entries={entries}>
      <div
        {...dragProps(tab)}
        onDrop={dropOn(group, tab.id)}
        onContextMenu={() => activateTab(tab.id)}
        onAuxClick={({ button }) => button === 1 && close()}
        className={clsx(
          'group relative flex max-w-64 min-w-24 items-center border-r pr-1',
          !detail && 'shrink-0',
          isActive ? 'bg-canvas' : 'border-b text-soft hover:bg-hover',
        )}
      >
        {isActive && isFocused && <span className="absolute inset-x-0 top-0 h-px bg-accent" />}
        <Tooltip content={tooltip}>
          <button
            type="button"
            data-tab={tab.id}
            data-state-look={look}
            aria-current={isActive}
            aria-label={status ? `${name}, ${status}` : name}
            aria-description={description}
            className="flex h-full min-w-0 flex-1 items-center gap-2 overflow-hidden pr-1 pl-3"
            onClick={() => activateTab(tab.id)}
          >
            {icon}
            <span className="max-w-full shrink-0 truncate">{name}</span>
            {detail}
            {mark}
          </button>
        </Tooltip>
        <IconButton
          label={`Close ${name}`}
          className={clsx(
            'size-5',
            !isActive && 'opacity-0 group-hover:opacity-100 focus-visible:opacity-100 phone:hidden',
          )}
          onClick={close}
        >
          <X />
        </IconButton>
      </div>
    </ContextMenu>
  )
}
