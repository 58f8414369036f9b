// Loaded into pi for one launch. It reports in the form of hook events, and never fails a turn.
import { request } from 'node:http'

interface Context {
  sessionManager: { getSessionId(): string }
}

interface Pi {
  on(
    event: string,
    handler: (event: { messages?: { stopReason?: string }[] }, context: Context) => Promise<void>,
  ): void
}

const ENDINGS: Record<string, string> = { aborted: 'Interrupt', error: 'StopFailure' }

function post(payload: object): Promise<void> {
  return new Promise((resolve) => {
    const url = process.env.MUSTER_HOOK_URL
    if (!url) return resolve()
    request(url, { method: 'POST', agent: false, signal: AbortSignal.timeout(2000) }, (response) =>
      response.resume(),
    )
      .on('error', () => undefined)
      .on('close', resolve)
      .end(JSON.stringify(payload))
  })
}

export default function reportToMuster(pi: Pi): void {
  // No id yet: pi stores a conversation only from its first prompt on.
  pi.on('session_start', () => post({ hook_event_name: 'Ready' }))
  pi.on('agent_start', (_, { sessionManager }) =>
    post({ hook_event_name: 'UserPromptSubmit', session_id: sessionManager.getSessionId() }),
  )
  pi.on('agent_end', ({ messages }) =>
    post({ hook_event_name: ENDINGS[messages?.at(-1)?.stopReason ?? ''] ?? 'Stop' }),
  )
}
