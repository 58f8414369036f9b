import type { IncomingHttpHeaders } from 'node:http'

const LOOPBACK = /^(localhost|127\.0\.0\.1|\[::1\])(:\d{1,5})?$/i
const MOST_FAILURES = 10
const WINDOW_MS = 60_000

/**
 * Whether a request was meant for this server and comes from its own page. Any port of loopback will do for the
 * Host, since a tunnel may have another; a name that merely resolves to loopback will not.
 */
export function isOwnRequest({ host = '', origin }: IncomingHttpHeaders, origins: string[]): boolean {
  const isLoopback = LOOPBACK.test(host)
  if (!isLoopback && !origins.some((one) => one.endsWith(`://${host.toLowerCase()}`))) return false
  return origin === undefined || origins.includes(origin) || (isLoopback && origin === `http://${host}`)
}

/** Counts wrong codes and tokens together, since through a tunnel every client has the same address. */
export class Attempts {
  private failures: number[] = []

  /** Notes a failure, and gives the status that answers it. */
  refuse(now = performance.now()): 401 | 429 {
    if (this.areTooMany(now)) return 429
    this.failures.push(now)
    return 401
  }

  areTooMany(now = performance.now()): boolean {
    this.failures = this.failures.filter((at) => at > now - WINDOW_MS)
    return this.failures.length >= MOST_FAILURES
  }
}
