import { existsSync } from 'node:fs'
import { z } from 'zod'
import { maybeText } from '../actions'
import type { Branching } from '../chat'
import type { LineCall } from '../line-rpc/client'

const messagesSchema = z.object({ messages: z.array(z.object({ entryId: z.string(), text: z.string() })) })
const stateSchema = z.object({ sessionId: maybeText, sessionFile: maybeText })

export const piBranching = (call: LineCall): Branching => ({
  async messages() {
    const { messages } = messagesSchema.parse(await call('get_fork_messages'))
    return messages.map(({ entryId, text }) => ({ anchor: entryId, text }))
  },

  async branchBefore(entryId) {
    const { cancelled } = z.object({ cancelled: z.boolean() }).parse(await call('fork', { entryId }))
    if (cancelled) throw new Error('One of pi’s extensions refused to go back.')
    const { sessionId, sessionFile } = stateSchema.parse(await call('get_state'))
    return sessionFile && existsSync(sessionFile) ? sessionId : undefined
  },
})
