import type { Session } from '@shared/model'
import { engineOf } from '@/engine/connection'
import type { Held } from '@/engine/store'

export const DISMISS = 'Dismiss'

/** A way out of a need. */
export interface Remedy {
  label: string
  run: () => Promise<unknown>
}

export const continueSession = (session: Held<Session>): Promise<unknown> =>
  engineOf(session).call('sessions.continue', { id: session.id })

export function sessionRemedies(session: Held<Session>): [carryOn: Remedy, dismiss: Remedy] {
  return [
    { label: session.trouble?.kind === 'failed' ? 'Retry' : 'Continue', run: () => continueSession(session) },
    { label: DISMISS, run: () => engineOf(session).call('sessions.dismiss', { id: session.id }) },
  ]
}
