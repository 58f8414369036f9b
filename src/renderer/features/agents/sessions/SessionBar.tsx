import type { ReactElement, ReactNode } from 'react'
import { isAtWork } from '@shared/agents'
import type { Session } from '@shared/model'
import { lookOf } from '@/engine/session-look'
import type { Held } from '@/engine/store'
import { ActionButton } from '@/ui/ActionButton'
import { Button } from '@/ui/Button'
import { StateIcon } from '@/ui/StateIcon'
import type { Look } from '@/ui/StateIcon'
import { attempt } from '@/ui/overlays'
import { closeSession, resumeSession } from './actions'
import { sessionRemedies } from './remedies'

const STOP_NOTES = {
  clean: 'Nothing is left running.',
  forced: 'It had to be killed; nothing is left running.',
  unverified: 'Some of its processes may still be running.',
}

interface Props {
  session: Held<Session>
}

const asSentence = (text: string | undefined): string => (text ? `${text.replace(/\.$/, '')}.` : '')

/** A plain shell leaves alone what the user detached from it. */
const stopNote = ({ state, stop, provider }: Session): string =>
  state === 'exited' && stop && (provider !== 'shell' || stop === 'unverified') ? STOP_NOTES[stop] : ''

function Bar({
  look,
  title,
  text,
  children,
}: {
  look: Look
  title: string
  text: string
  children: ReactNode
}): ReactElement {
  return (
    <div
      role="status"
      className="flex min-h-11 shrink-0 items-center gap-2 border-t bg-panel px-3 phone:flex-wrap phone:justify-end phone:py-2"
    >
      <StateIcon look={look} />
      <p title={text} className="min-w-0 flex-1 truncate phone:basis-4/5">
        <span className="font-medium">{title}</span> <span className="ml-1 text-soft">{text}</span>
      </p>
      {children}
    </div>
  )
}

function ResumeButton({ session, look }: Props & { look?: 'quiet' }): ReactElement {
  return (
    <Button look={look} onClick={() => attempt(() => resumeSession(session))}>
      {session.conversationId ? 'Resume' : 'Start again'}
    </Button>
  )
}

function TroubleBar({ session }: Props): ReactElement {
  const { kind, detail } = session.trouble ?? {}
  const hasFailed = kind === 'failed'
  const [carryOn, dismiss] = sessionRemedies(session)
  const title = hasFailed ? 'The turn failed.' : asSentence(detail ?? 'The turn was cut off')
  const text = [hasFailed && asSentence(detail), session.stop === 'unverified' && stopNote(session)]
    .filter(Boolean)
    .join(' ')
  return (
    <Bar look={hasFailed ? 'failed' : 'interrupted'} title={title} text={text}>
      <ActionButton look="quiet" run={dismiss.run}>
        {session.queue?.length ? 'Dismiss with its queue' : dismiss.label}
      </ActionButton>
      {session.state === 'exited' && <ResumeButton session={session} look="quiet" />}
      <ActionButton run={carryOn.run}>{carryOn.label}</ActionButton>
    </Bar>
  )
}

function EndedBar({ session }: Props): ReactElement {
  const { state, guest, name, detail, exit, outcome, role } = session
  const hasExited = state === 'exited'
  const wasStopped = role !== undefined && detail === 'Stopped'
  const code = !wasStopped && outcome === 'failed' && exit?.code
  const title = wasStopped
    ? 'Stopped.'
    : `${hasExited ? name : guest?.name} has exited${code ? ` with code ${code}` : ''}.`
  const text = [!code && !wasStopped && asSentence(detail), stopNote(session)].filter(Boolean).join(' ')
  return (
    <Bar look={lookOf(session) === 'failed' && !wasStopped ? 'failed' : 'exited'} title={title} text={text}>
      {hasExited && (
        <Button look="quiet" onClick={() => attempt(() => closeSession(session))}>
          Close
        </Button>
      )}
      {!role && <ResumeButton session={session} />}
    </Bar>
  )
}

/** Says that a session's turn did not finish, or that it has ended, and offers the way on. */
export function SessionBar({ session }: Props): ReactElement | null {
  const { trouble, role, state, guest } = session
  // It goes on by itself, as the bar of its usage limit says.
  if (session.limit?.continues) return null
  if (trouble && !role && !isAtWork(session) && state !== 'starting') return <TroubleBar session={session} />
  return state === 'exited' || guest?.exited ? <EndedBar session={session} /> : null
}
