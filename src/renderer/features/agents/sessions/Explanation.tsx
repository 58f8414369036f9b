import type { ReactElement } from 'react'
import type { Session } from '@shared/model'
import { ASLEEP, HOW_KNOWN, WORDS, lookOf, nameOf } from '@/engine/session-look'
import type { Held } from '@/engine/store'
import { Elapsed } from '@/ui/Elapsed'
import { StateIcon } from '@/ui/StateIcon'

/** Why a task is in its stage, each session's state, and how Muster knows it. */
export function Explanation({
  title,
  reason,
  sessions,
}: {
  title?: string
  reason?: string
  sessions: readonly Held<Session>[]
}): ReactElement {
  return (
    <div className="flex flex-col gap-2.5 py-1">
      {title && <p className="-mb-1.5 font-medium wrap-anywhere">{title}</p>}
      {reason && <p className="line-clamp-4 wrap-anywhere">{reason}</p>}
      {sessions.map((session) => (
        <div key={session.id} className="grid grid-cols-[auto_1fr] items-center gap-x-2 gap-y-0.5">
          <StateIcon look={lookOf(session)} />
          <p className="font-medium">
            {nameOf(session)}: {WORDS[lookOf(session)]}{' '}
            {!session.isStale && (
              <span className="font-normal text-faint">
                for <Elapsed since={session.since} />
              </span>
            )}
          </p>
          {session.detail && <p className="col-start-2 wrap-anywhere text-soft">{session.detail}</p>}
          <p className="col-start-2 text-faint">
            {session.isStale
              ? 'Its machine is not connected, so its state is not known.'
              : session.asleep
                ? ASLEEP
                : HOW_KNOWN[session.evidence]}
          </p>
        </div>
      ))}
    </div>
  )
}
