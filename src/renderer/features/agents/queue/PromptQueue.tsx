import { CircleAlert, ListEnd, Pause, Pencil, X } from 'lucide-react'
import type { ReactElement } from 'react'
import type { QueuedPrompt, Session } from '@shared/model'
import { engineOf } from '@/engine/connection'
import type { Held } from '@/engine/store'
import { Button, IconButton } from '@/ui/Button'
import { attempt } from '@/ui/overlays'
import { editPrompt } from './PromptDialog'

function noteOf({ status, waits }: QueuedPrompt, { state }: Session): string {
  if (status === 'unconfirmed') return 'Sent, but the agent was not seen to start on it'
  if (status === 'sending') return 'Sending…'
  if (status === 'paused') return waits ?? 'Paused'
  return state === 'exited' ? 'Waits for the session to be resumed' : (waits ?? 'Queued')
}

function Row({ session, prompt }: { session: Held<Session>; prompt: QueuedPrompt }): ReactElement {
  const { status, preview } = prompt
  const which = { sessionId: session.id, id: prompt.id }
  const Icon = status === 'unconfirmed' ? CircleAlert : status === 'paused' ? Pause : ListEnd
  return (
    <li className="flex min-h-8 items-center gap-2 pr-2 pl-3 phone:gap-x-1">
      <Icon className={status === 'unconfirmed' ? 'text-warn' : 'text-faint'} />
      <p className="flex min-w-0 flex-1 items-center gap-x-2 phone:flex-col phone:items-stretch phone:py-1 phone:pl-1">
        <span className="min-w-16 flex-1 truncate">{preview}</span>
        <span className="truncate text-xs text-faint phone:whitespace-normal">{noteOf(prompt, session)}</span>
      </p>
      {(status === 'unconfirmed' || status === 'paused') && (
        <Button
          className="h-6"
          onClick={() => attempt(() => engineOf(session).call('prompts.update', which))}
        >
          {status === 'paused' ? 'Queue' : 'Send again'}
        </Button>
      )}
      {status !== 'sending' && (
        <>
          <IconButton label="Edit prompt" onClick={() => attempt(() => editPrompt(session, prompt))}>
            <Pencil />
          </IconButton>
          <IconButton
            label="Remove prompt"
            onClick={() => attempt(() => engineOf(session).call('prompts.remove', which))}
          >
            <X />
          </IconButton>
        </>
      )}
    </li>
  )
}

export function PromptQueue({ session }: { session: Held<Session> }): ReactElement | null {
  const { queue = [], state } = session
  // A prompt that goes straight through would only make the terminal jump.
  const isPassing =
    queue.length === 1 && !queue[0]?.waits && ['queued', 'sending'].includes(queue[0]?.status ?? '')
  if (queue.length === 0 || (isPassing && state !== 'exited')) return null
  return (
    <ol aria-label="Queued prompts" className="max-h-34 shrink-0 overflow-y-auto border-t bg-panel py-1">
      {queue.map((prompt) => (
        <Row key={prompt.id} session={session} prompt={prompt} />
      ))}
    </ol>
  )
}
