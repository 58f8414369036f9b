import { clsx } from 'clsx'
import { Columns2, Plus, X } from 'lucide-react'
import { useEffect, useRef } from 'react'
import type { DragEvent, ReactElement } from 'react'
import { toldApart } from '@shared/numbered'
import { can, refusalOf } from '../chat/controls'
import { commandEntry, runCommand } from '../commands/run'
import { asChats, useReadyLaunchers } from '../engine/launchers'
import type { Launcher } from '../engine/launchers'
import { sessionsIn } from '../engine/selectors'
import { useEngine } from '../engine/store'
import { HostLabel } from '../hosts/HostLabel'
import { Explanation } from '../state/Explanation'
import { StateIcon, UnreadMark } from '../state/StateIcon'
import { WORDS, lookOf, nameOf } from '../state/describe'
import { IconButton } from '../ui/Button'
import { ContextMenu, DropdownMenu } from '../ui/Menu'
import type { MenuEntry } from '../ui/Menu'
import { Tooltip } from '../ui/Tooltip'
import { attempt } from '../ui/overlays'
import { focusSession, placeSession } from './actions'
import { dragProps, endDrag, useDrag } from './drag'
import type { Group } from './layout'
import { closeTab, focusedWorkspace, startSession } from './sessions'
import { useWorkspace } from './store'

const CONTROLS = [
  ['session.mode', 'switchMode'],
  ['session.compact', 'compact'],
  ['session.clear', 'clear'],
] as const

function dropOn(group: Group, before?: string): (event: DragEvent) => void {
  return (event) => {
    const { sessionId } = useDrag.getState()
    event.stopPropagation()
    endDrag()
    if (sessionId) placeSession(sessionId, { groupId: group.id, zone: 'center', before })
  }
}

function Tab({
  id,
  group,
  isFocused,
}: {
  id: string
  group: Group
  isFocused: boolean
}): ReactElement | null {
  const session = useEngine((state) => state.sessions[id])
  const current = useWorkspace((state) => state.current)
  const visitingFrom = useEngine((state) =>
    session?.taskId === current ? undefined : state.tasks[session?.taskId ?? '']?.title,
  )
  const name = useEngine((state) => {
    const peers = session?.taskId ? sessionsIn(state, session.taskId) : []
    return (
      toldApart(peers.map(nameOf))[peers.findIndex((peer) => peer.id === id)] ?? (session && nameOf(session))
    )
  })
  const isActive = group.active === id
  if (!session) return null
  const look = lookOf(session)
  const move = (label: string, zone: 'right' | 'bottom'): MenuEntry => ({
    label,
    isDisabled: group.tabs.length < 2,
    run: () => placeSession(id, { groupId: group.id, zone }),
  })
  const entries = (): MenuEntry[] => [
    move('Move to a Split on the Right', 'right'),
    move('Move to a Split Below', 'bottom'),
    'separator',
    commandEntry('session.copyLink'),
    commandEntry('session.queue'),
    ...CONTROLS.filter(([, capability]) => can(session, capability)).map(([command, capability]) => ({
      ...commandEntry(command),
      refusal: refusalOf(session, capability),
    })),
    'separator',
    ...(['session.interrupt', 'session.stop', 'session.resume', 'session.close'] as const).map(commandEntry),
  ]

  return (
    <ContextMenu entries={entries}>
      <div
        {...dragProps(id)}
        onDrop={dropOn(group, id)}
        onContextMenu={() => focusSession(id)}
        onAuxClick={({ button }) => button === 1 && attempt(() => closeTab(session))}
        className={clsx(
          'group relative flex max-w-64 min-w-24 items-center border-r pr-1',
          !visitingFrom && 'shrink-0',
          isActive ? 'bg-canvas' : 'border-b text-soft hover:bg-hover',
        )}
      >
        {isActive && isFocused && <span className="absolute inset-x-0 top-0 h-px bg-accent" />}
        <Tooltip content={() => <Explanation sessions={[session]} />}>
          <button
            type="button"
            data-tab={id}
            data-state-look={look}
            aria-current={isActive}
            aria-label={`${name}, ${WORDS[look]}`}
            className="flex h-full min-w-0 flex-1 items-center gap-2 overflow-hidden pr-1 pl-3"
            onClick={() => focusSession(id)}
          >
            <StateIcon look={look} />
            <span className="max-w-full shrink-0 truncate">{name}</span>
            {visitingFrom && <span className="truncate text-faint">{visitingFrom}</span>}
            {visitingFrom && <HostLabel host={session.host} />}
            {session.unread && <UnreadMark />}
          </button>
        </Tooltip>
        <IconButton
          label={`Close ${name}`}
          className={clsx(
            'size-5',
            !isActive && 'opacity-0 group-hover:opacity-100 focus-visible:opacity-100 phone:hidden',
          )}
          onClick={() => attempt(() => closeTab(session))}
        >
          <X />
        </IconButton>
      </div>
    </ContextMenu>
  )
}

export function TabStrip({ group, isFocused }: { group: Group; isFocused: boolean }): ReactElement {
  const launchers = useReadyLaunchers(group.active)
  const chats = asChats(launchers)
  const tabs = useRef<HTMLDivElement>(null)
  useEffect(() => {
    const strip = tabs.current
    if (!strip) return undefined
    // Also called at once. A tab that is wider than the strip shows its start.
    const sizes = new ResizeObserver(() => {
      const tab = strip.querySelector(`[data-tab="${group.active}"]`)?.parentElement
      if (!tab) return
      const least = tab.offsetLeft + tab.offsetWidth - strip.clientWidth
      strip.scrollLeft = Math.min(tab.offsetLeft, Math.max(least, strip.scrollLeft))
    })
    sizes.observe(strip)
    return () => sizes.disconnect()
  }, [group.active, group.tabs.length])
  const launch = ({ name, provider, params }: Launcher): MenuEntry => ({
    label: name,
    shortcut: provider.kind === 'shell' ? 'session.shell' : undefined,
    run() {
      focusSession(group.active)
      return startSession(focusedWorkspace() ?? '', params, { groupId: group.id, zone: 'center' })
    },
  })
  const launches = (): MenuEntry[] => [
    ...launchers.map(launch),
    ...(chats.length > 0 ? ['separator' as const] : []),
    ...chats.map(launch),
  ]

  return (
    <div className="@container flex h-8.5 shrink-0 bg-panel phone:h-11" onDrop={dropOn(group)}>
      <div ref={tabs} className="relative flex min-w-0 [scrollbar-width:none] overflow-x-auto">
        {group.tabs.map((id) => (
          <Tab key={id} id={id} group={group} isFocused={isFocused} />
        ))}
      </div>
      <div className="flex flex-1 items-center justify-between border-b px-1.5 @max-[9rem]:hidden">
        <DropdownMenu entries={launches}>
          <IconButton label="New session">
            <Plus />
          </IconButton>
        </DropdownMenu>
        <IconButton
          label="Split right"
          className="@max-[14rem]:hidden phone:hidden"
          command="session.splitRight"
          onClick={() => {
            focusSession(group.active)
            runCommand('session.splitRight')
          }}
        >
          <Columns2 />
        </IconButton>
      </div>
    </div>
  )
}
