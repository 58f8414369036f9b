import type { ReactElement } from 'react'
import { toldApart } from '@shared/numbered'
import { sessionsIn } from '@/engine/selectors'
import { WORDS, areAsleep, lookOf, nameOf } from '@/engine/session-look'
import { useEngine } from '@/engine/store'
import { HostLabel } from '@/features/hosts/HostLabel'
import { commandEntry } from '@/shell/commands/run'
import type { TabOf } from '@/shell/feature'
import { TabFrame } from '@/shell/layout/TabFrame'
import { useWorkspace } from '@/shell/store'
import type { MenuEntry } from '@/ui/Menu'
import { AsleepMark, StateIcon, UnreadMark } from '@/ui/StateIcon'
import { can, refusalOf } from '../chat/controls'
import { Explanation } from './Explanation'

const CONTROLS = [
  ['session.mode', 'switchMode'],
  ['session.compact', 'compact'],
  ['session.clear', 'clear'],
] as const

export function SessionTab({ tab }: { tab: TabOf<'session'> }): ReactElement | null {
  const { id } = tab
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
  if (!session || name === undefined) return null
  const look = lookOf(session)
  const isAsleep = areAsleep([session])
  const menu = (): MenuEntry[] => [
    commandEntry('session.copyLink'),
    commandEntry('session.queue'),
    ...CONTROLS.filter(([, capability]) => can(session, capability)).map(([command, capability]) => ({
      ...commandEntry(command),
      refusal: refusalOf(session, capability),
    })),
    'separator',
    ...(['session.interrupt', 'session.stop', 'session.resume'] as const).map(commandEntry),
  ]

  return (
    <TabFrame
      tab={tab}
      name={name}
      status={WORDS[look]}
      description={isAsleep ? 'Asleep' : undefined}
      look={look}
      icon={<StateIcon look={look} />}
      tooltip={() => <Explanation sessions={[session]} />}
      detail={
        visitingFrom && (
          <>
            <span className="truncate text-faint">{visitingFrom}</span>
            <HostLabel host={session.host} />
          </>
        )
      }
      mark={
        <>
          {isAsleep && <AsleepMark />}
          {session.unread && <UnreadMark />}
        </>
      }
      menu={menu}
    />
  )
}
