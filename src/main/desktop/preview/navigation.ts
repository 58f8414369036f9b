import { isLoopback } from '@shared/preview'

const WEB = ['http:', 'https:']
/** What a page makes itself, and may show in a frame. */
const MADE_BY_PAGE = ['about:', 'blob:', 'data:']

/** What becomes of a navigation that a page starts. `forwarded` has the origins that lead to a remote task's host. */
export function judgeNavigation(
  address: string,
  isMainFrame: boolean,
  forwarded?: ReadonlySet<string>,
): 'allow' | 'refuse' | 'forward' {
  if (!URL.canParse(address)) return 'refuse'
  const { protocol, hostname, origin } = new URL(address)
  if (!WEB.includes(protocol)) return !isMainFrame && MADE_BY_PAGE.includes(protocol) ? 'allow' : 'refuse'
  return isMainFrame && forwarded && isLoopback(hostname) && !forwarded.has(origin) ? 'forward' : 'allow'
}
