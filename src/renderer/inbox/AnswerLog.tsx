import type { ReactElement } from 'react'
import type { LoggedAnswer } from '@shared/requests'
import { engineOf } from '../engine/connection'
import { useRequests } from '../engine/requests'
import { Empty } from '../ui/Empty'
import { Revealed } from '../ui/Revealed'
import { useLoaded } from '../ui/use-loaded'
import { useAsker } from './use-asker'

const TONES = { allow: 'text-good', deny: 'text-bad', answer: 'text-ink' }
const dates = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' })

function Row({
  sessionId,
  sessionName,
  taskTitle,
  title,
  command,
  answer,
  effect,
  client,
  at,
}: LoggedAnswer): ReactElement {
  const { place, agent } = useAsker(sessionId)
  return (
    <li className="grid grid-cols-[1fr_fit-content(40%)] gap-x-6 gap-y-0.5 border-b px-4 py-2.5 wrap-anywhere select-text">
      <span className={command ? 'font-mono text-xs leading-5 whitespace-pre-wrap' : ''}>
        <Revealed text={command ?? title} />
      </span>
      <span className={`text-right font-medium ${TONES[effect]}`}>{answer}</span>
      <span className="text-xs text-faint">
        {[taskTitle ?? place, sessionName ?? agent].filter(Boolean).join(' · ')}
      </span>
      <span className="text-right text-xs text-faint">
        {[client, dates.format(at)].filter(Boolean).join(' · ')}
      </span>
    </li>
  )
}

export function AnswerLog(): ReactElement | undefined {
  const pending = useRequests(({ requests }) => requests.map(({ id }) => id).join())
  const { value, error } = useLoaded(pending, () => engineOf().call('requests.log', {}))
  if (error) return <Empty title="The log could not be read" text={error} />
  if (value?.answers.length === 0)
    return <Empty title="No answers yet" text="Each answer that is given through Muster is listed here." />
  return (
    value && (
      <ol aria-label="Answers" tabIndex={0} className="min-h-0 flex-1 overflow-y-auto outline-none">
        {value.answers.map((answer) => (
          <Row key={answer.requestId} {...answer} />
        ))}
      </ol>
    )
  )
}
