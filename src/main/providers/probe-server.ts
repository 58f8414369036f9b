import type { Child, ChildSpec } from '../processes/child'
import type { Environment } from '../processes/environment'
import type { Processes } from '../processes/processes'

const DEFAULT_TIMEOUT_MS = 30_000

const BAD_ENDINGS = {
  forced: 'it did not stop when asked and had to be killed',
  unverified: 'it could not be shown to have stopped',
}

export interface ServerSpec extends Pick<ChildSpec, 'command' | 'cwd' | 'lifetime'> {
  env?: Environment
}

/** Starts a program, questions it and stops it. Its answer counts only if it then ended cleanly. */
export async function questionServer<Answer>(
  processes: Pick<Processes, 'start'>,
  spec: ServerSpec,
  question: (server: Child, signal: AbortSignal) => Promise<Answer>,
): Promise<Answer> {
  const timeoutMs = Number(process.env.MUSTER_PROBE_TIMEOUT_MS) || DEFAULT_TIMEOUT_MS
  const server = await processes.start({ ...spec, label: 'probe' })
  // Never read: it could hold a key.
  server.stderr.resume()
  const cancel = new AbortController()
  let timer: NodeJS.Timeout | undefined
  const timeout = new Promise<never>((_, reject) => {
    timer = setTimeout(reject, timeoutMs, new Error(`it did not answer within ${timeoutMs / 1000} s`))
  })

  const [outcome] = await Promise.allSettled([Promise.race([question(server, cancel.signal), timeout])])
  clearTimeout(timer)
  cancel.abort()
  const evidence = await server.stop()
  if (outcome.status === 'rejected') throw outcome.reason
  if (evidence !== 'clean') throw new Error(BAD_ENDINGS[evidence])
  return outcome.value
}
