import { useEffect, useState } from 'react'
import type { ReactElement } from 'react'
import type { Session } from '@shared/model'
import { engineOf } from '@/engine/connection'
import { useEngine } from '@/engine/store'
import type { Held } from '@/engine/store'
import { LostBar } from '@/features/hosts/LostBar'
import { FileLinksContext } from '@/ui/markdown/file-links'
import { whenLookedAt } from '@/ui/window-focus'
import { ChatPane } from '../chat/ChatPane'
import { useFileLinks } from '../file-links'
import { PromptQueue } from '../queue/PromptQueue'
import { TerminalView } from '../terminal/TerminalView'
import { LimitBar } from './LimitBar'
import { SessionBar } from './SessionBar'

/** What is in view in a focused window has been seen. */
function useMarkRead(session: Held<Session> | undefined): void {
  useEffect(() => {
    if (!session?.unread) return undefined
    return whenLookedAt(() => engineOf(session).notify('sessions.markRead', { id: session.id }))
  }, [session])
}

/** Changes with each new terminal. An agent that wakes keeps the one that it slept with, and so its keyboard. */
function useTerminalKey(session: Session | undefined): number {
  const { pid, asleep = false, state } = session ?? {}
  const [seen, setSeen] = useState({ pid, isKept: asleep, key: 0 })
  const isKept = asleep || (seen.isKept && pid === undefined && state !== 'exited')
  if (pid !== seen.pid || isKept !== seen.isKept)
    setSeen({ pid, isKept, key: seen.key + (seen.isKept ? 0 : 1) })
  return seen.key
}

export function SessionPane({ id, isFocused }: { id: string; isFocused: boolean }): ReactElement | null {
  const session = useEngine((state) => state.sessions[id])
  const links = useFileLinks(id)
  const terminalKey = useTerminalKey(session)
  useMarkRead(session)
  if (!session) return null
  if (session.mode === 'chat')
    return (
      <FileLinksContext value={links}>
        <ChatPane session={session} isFocused={isFocused} />
      </FileLinksContext>
    )
  return (
    <div className="relative flex h-full flex-col">
      <TerminalView key={terminalKey} id={id} host={session.host} isFocused={isFocused} />
      {session.isStale && (
        // Over the terminal, which keeps its size and so its screen.
        <div className="pointer-events-none absolute inset-0 z-10 bg-canvas/45">
          <LostBar
            host={session.host}
            consequence="This screen is out of date, and keys are not being sent."
            className="pointer-events-auto"
          />
        </div>
      )}
      {session.pid === undefined && !session.asleep && session.state !== 'exited' && (
        <p className="absolute inset-0 flex items-center justify-center bg-canvas text-faint">
          {session.detail}
        </p>
      )}
      <LimitBar session={session} />
      <PromptQueue session={session} />
      <SessionBar session={session} />
    </div>
  )
}
