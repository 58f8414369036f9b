import { useEffect } from 'react'
import type { ReactElement } from 'react'
import type { Session } from '@shared/model'
import { engineOf } from '../engine/connection'
import { useEngine } from '../engine/store'
import type { Held } from '../engine/store'
import { PromptQueue } from '../queue/PromptQueue'
import { StateIcon } from '../state/StateIcon'
import { lookOf } from '../state/describe'
import { TerminalView } from '../terminal/TerminalView'
import { Button } from '../ui/Button'
import { attempt } from '../ui/overlays'
import { closeTab, resumeSession } from './actions'

const STOP_NOTES = {
  clean: 'Nothing is left running.',
  forced: 'It had to be killed; nothing is left running.',
  unverified: 'Some of its processes may still be running.',
}

function EndedBar({ session }: { session: Held<Session> }): ReactElement {
  const { state, guest, name, detail, stop, conversationId, provider, exit } = session
  const isExitCode = exit?.code && session.outcome === 'failed'
  const hasExited = state === 'exited'
  const isCutOff = hasExited && session.outcome === 'interrupted' && detail?.startsWith('Cut off')
  // A plain shell leaves alone what the user detached from it.
  const note =
    hasExited && stop && (provider !== 'shell' || stop === 'unverified') ? STOP_NOTES[stop] : undefined
  return (
    <div role="status" className="flex h-11 shrink-0 items-center gap-2 border-t bg-panel px-3">
      <StateIcon look={lookOf(session) === 'failed' ? 'failed' : 'exited'} />
      <span className="min-w-0 truncate font-medium">
        {isCutOff
          ? `${detail}.`
          : `${hasExited ? name : guest?.name} has exited${isExitCode ? ` with code ${exit?.code}` : ''}.`}
      </span>
      <span className="min-w-0 flex-1 truncate text-soft">
        {detail && !isExitCode && !isCutOff && `${detail.replace(/\.$/, '')}. `}
        {note}
      </span>
      {hasExited && (
        <Button look="quiet" onClick={() => attempt(() => closeTab(session))}>
          Close
        </Button>
      )}
      {!session.role && (
        <Button onClick={() => attempt(() => resumeSession(session))}>
          {conversationId ? 'Resume' : 'Start again'}
        </Button>
      )}
    </div>
  )
}

/** What is in view in a focused window has been seen. */
function useMarkRead(session: Held<Session> | undefined): void {
  useEffect(() => {
    if (!session?.unread) return undefined
    const markRead = (): void => engineOf(session).notify('sessions.markRead', { id: session.id })
    if (document.hasFocus()) markRead()
    window.addEventListener('focus', markRead)
    return () => window.removeEventListener('focus', markRead)
  }, [session])
}

export function SessionPane({ id, isFocused }: { id: string; isFocused: boolean }): ReactElement | null {
  const session = useEngine((state) => state.sessions[id])
  useMarkRead(session)
  if (!session) return null
  return (
    <div className="relative flex h-full flex-col">
      {/* A resume starts a new process, with a new terminal. */}
      <TerminalView key={session.pid} id={id} host={session.host} isFocused={isFocused} />
      {session.pid === undefined && session.state !== 'exited' && (
        <p className="absolute inset-0 flex items-center justify-center bg-canvas text-faint">
          {session.detail}
        </p>
      )}
      <PromptQueue session={session} />
      {(session.state === 'exited' || session.guest?.exited) && <EndedBar session={session} />}
    </div>
  )
}
