/** One thing that is done before a turn, under its lock. */
export interface Step {
  /** Shown while it runs. */
  label: string
  /** Rejects with the reason if the turn should not go ahead. It must end soon after `signal` aborts. */
  run(signal: AbortSignal): Promise<{ context?: string; notice?: string }>
}

export interface Prepared {
  /** For the agent. */
  context?: string
  /** For the user. */
  notices: string[]
}

/** Runs the steps in order. Once it is cancelled it rejects, so that nothing which they made can be used. */
export async function prepareTurn(
  steps: Step[],
  signal: AbortSignal,
  onStep?: (label: string) => void,
): Promise<Prepared> {
  const contexts: string[] = []
  const notices: string[] = []
  for (const step of steps) {
    signal.throwIfAborted()
    onStep?.(step.label)
    const { context, notice } = await step.run(signal)
    if (context) contexts.push(context)
    if (notice) notices.push(notice)
  }
  signal.throwIfAborted()
  return { context: contexts.join('\n\n') || undefined, notices }
}

export const withContext = (text: string, context: string | undefined): string =>
  context ? `${text}\n\n${context}` : text

/** How long a caller waits on a preparation before it is told that its prompt is queued. */
export const PREPARATION_PATIENCE_MS = 2000
