import { createHmac, randomBytes, timingSafeEqual } from 'node:crypto'
import { z } from 'zod'
import { MusterError } from '@shared/errors'
import type { Store } from '../../store/store'

const KEY = 'agent-token-key'

/** Proof of which session a connection acts for. It is signed, so that it outlasts a restart with nothing stored for each. */
export class AgentTokens {
  constructor(private readonly store: Store) {}

  issue(sessionId: string): string {
    const meta = this.store.records('meta', z.string())
    const key = meta.get(KEY) ?? meta.set(KEY, randomBytes(32).toString('hex'))
    return `${sessionId}.${createHmac('sha256', key).update(sessionId).digest('hex')}`
  }

  holderOf(token: string): string {
    const sessionId = token.slice(0, token.lastIndexOf('.'))
    const [given, wanted] = [Buffer.from(token), Buffer.from(this.issue(sessionId))]
    if (given.length !== wanted.length || !timingSafeEqual(given, wanted))
      throw new MusterError('untrusted', 'This engine did not issue that token.')
    return this.store.sessions.get(sessionId).id
  }
}
