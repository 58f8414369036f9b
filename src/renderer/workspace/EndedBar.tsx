import type { ReactElement } from 'react'
import type { Session } from '@shared/model'
import type { Held } from '../engine/store'
import { StateIcon } from '../state/StateIcon'
import { lookOf, wasCutOff } from '../state/describe'
import { Button } from '../ui/Button'
import { attempt } from '../ui/overlays'
import { closeTab, resumeSession } from './sessions'

const STOP_NOTES = {
  clean: 'Nothing is left running.',
  forced: 'It had to be killed; nothing is left running.',
  unverified: 'Some of its processes may still be running.',
}

export function EndedBar({ session }: { session: Held<Session> }): ReactElement {
  const { state, guest, name, detail, stop, conversationId, provider, exit } = session
  const isExitCode = exit?.code && session.outcome === 'failed'
  const hasExited = state === 'exited'
  const isCutOff = wasCutOff(session)
  // A plain shell leaves alone what the user detached from it.
  const note =
    hasExited && stop && (provider !== 'shell' || stop === 'unverified') ? STOP_NOTES[stop] : undefined
  return (
    <div role="status" className="flex h-11 shrink-0 items-center gap-2 border-t bg-panel px-3">
      <StateIcon look={hasExited || lookOf(session) === 'failed' ? lookOf(session) : 'exited'} />
      <span className="min-w-0 truncate font-medium">
        {isCutOff
          ? `${detail}.`
          : `${hasExited ? name : guest?.name} has exited${isExitCode ? ` with code ${exit?.code}` : ''}.`}
      </span>
      <span title={detail} className="min-w-0 flex-1 truncate text-soft">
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
