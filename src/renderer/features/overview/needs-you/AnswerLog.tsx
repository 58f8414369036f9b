import { useEffect, useState } from 'react'
import type { ReactElement } from 'react'
import { messageOf } from '@shared/errors'
import type { LoggedAnswer } from '@shared/requests'
import { useClients } from '@/engine/connection'
import { remoteName } from '@/engine/host-names'
import { useRequests } from '@/engine/requests'
import { LOCAL } from '@/engine/store'
import type { Held } from '@/engine/store'
import { useAsker } from '@/features/agents/requests/use-asker'
import { Empty } from '@/ui/Empty'
import { Revealed } from '@/ui/Revealed'
import type { Loaded } from '@/ui/use-loaded'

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
  host,
}: Held<LoggedAnswer>): ReactElement {
  const { place, agent } = useAsker(sessionId)
  return (
    <li className="grid grid-cols-[1fr_fit-content(40%)] gap-x-6 gap-y-0.5 border-b px-4 py-2.5 wrap-anywhere select-text">
      <span className={command ? 'font-mono text-xs leading-5 whitespace-pre-wrap' : ''}>
        <Revealed text={command ?? title} />
      </span>
      <span className={`text-right font-medium ${TONES[effect]}`}>{answer}</span>
      <span className="text-xs text-faint">
        {[remoteName({ host }), taskTitle ?? place, sessionName ?? agent].filter(Boolean).join(' · ')}
      </span>
      <span className="text-right text-xs text-faint">
        {[client, dates.format(at)].filter(Boolean).join(' · ')}
      </span>
    </li>
  )
}

/** Each host's answers are shown as they come, so a slow one holds up no other. */
function useAnswers(): Loaded<Held<LoggedAnswer>[]> {
  const pending = useRequests(({ requests }) => requests.map(({ id }) => id).join())
  const clients = useClients()
  const [logs, setLogs] = useState<Record<string, Loaded<Held<LoggedAnswer>[]>>>({})
  useEffect(() => {
    for (const [host, client] of Object.entries(clients))
      void client
        .call('requests.log', {})
        .then(
          ({ answers }) => ({ value: answers.map((answer) => ({ ...answer, host })) }),
          (error: unknown) => ({ error: messageOf(error) }),
        )
        .then((log) => setLogs((others) => ({ ...others, [host]: log })))
  }, [clients, pending])
  const all = Object.values(logs).flatMap(({ value = [] }) => value)
  return all.length > 0 ? { value: all.sort((a, b) => b.at - a.at) } : (logs[LOCAL] ?? {})
}

export function AnswerLog(): ReactElement | undefined {
  const { value, error } = useAnswers()
  if (error) return <Empty title="The log could not be read" text={error} />
  if (value?.length === 0)
    return <Empty title="No answers yet" text="Each answer that is given through Muster is listed here." />
  return (
    value && (
      <ol aria-label="Answers" tabIndex={0} className="min-h-0 flex-1 overflow-y-auto outline-none">
        {value.map((answer) => (
          <Row key={answer.requestId} {...answer} />
        ))}
      </ol>
    )
  )
}
