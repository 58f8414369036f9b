import { Hourglass } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Session } from '@shared/model'
import { engineOf } from '@/engine/connection'
import type { Held } from '@/engine/store'
import { Toggle } from '@/shell/settings/fields'
import { ActionButton } from '@/ui/ActionButton'
import { formatMoment } from '@/ui/format'
import { continueSession } from './remedies'

export function LimitBar({ session }: { session: Held<Session> }): ReactElement | null {
  const { id, limit } = session
  if (!limit) return null
  return (
    <div
      role="status"
      className="flex min-h-10 shrink-0 flex-wrap items-center gap-x-2 border-t bg-panel px-3 py-1"
    >
      <Hourglass className="text-warn" />
      <span className="font-medium">Usage limit reached.</span>
      <span className="mr-auto text-soft">
        {limit.isGuess ? 'No reset time was given. Next try' : 'Reset'}: {formatMoment(limit.resetsAt)}
      </span>
      {limit.continues && (
        <ActionButton look="quiet" run={() => continueSession(session)}>
          Try now
        </ActionButton>
      )}
      <label className="flex items-center gap-2 text-soft">
        Continue then
        <Toggle
          label="Continue then"
          isOn={limit.continues ?? false}
          onSave={(continues) => engineOf(session).call('usage.continueAtReset', { id, continues })}
        />
      </label>
    </div>
  )
}
