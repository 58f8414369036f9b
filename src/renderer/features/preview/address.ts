// A tab's address is as its task's machine sees it. Only the page itself knows of forwarding.
import { PREVIEW_LIMITS, isLoopback } from '@shared/preview'

export const addressOfPort = (port: number): string => `http://localhost:${port}/`

/** The port that an address names on the task's own machine, if it is there. */
export function portOf(address: string): number | undefined {
  if (!URL.canParse(address)) return undefined
  const { hostname, port, protocol } = new URL(address)
  return isLoopback(hostname) ? Number(port || (protocol === 'https:' ? 443 : 80)) : undefined
}

/** The same page on another of the task's ports. */
export function onPort(address: string, port: number): string {
  if (portOf(address) === undefined) return addressOfPort(port)
  const url = new URL(address)
  url.port = String(port)
  return url.href
}

export const shortAddress = (address: string): string =>
  address.replace(/^http:\/\//, '').replace(/^([^/]*)\/$/, '$1')

export const siteOf = (address: string): string => (URL.canParse(address) ? new URL(address).host : address)

function completed(text: string, current: string): string {
  const port = /^:?(\d+)([/?#].*)?$/.exec(text)
  if (port) return `http://localhost:${port[1]}${port[2] ?? ''}`
  if (/^[/?#]/.test(text)) return URL.canParse(text, current) ? new URL(text, current).href : ''
  if (/^[a-z][a-z\d+.-]*:(?!\d+([/?#]|$))/i.test(text)) return text
  const plain = `http://${text}`
  // A port or a number suggests a dev server, and a bare name a public site.
  const isPublic = URL.canParse(plain) && /\.[a-z]+$/.test(new URL(plain).host) && !portOf(plain)
  return isPublic ? `https://${text}` : plain
}

/** Reads what was typed: a whole address, a port, or a path on the `current` site. It throws a sentence for anything else. */
export function parseAddress(typed: string, current: string): string {
  const text = completed(typed.trim(), current)
  if (!URL.canParse(text))
    throw new Error('That is not an address. Type one like localhost:3000, or only a port.')
  const { protocol, href } = new URL(text)
  if (protocol !== 'http:' && protocol !== 'https:')
    throw new Error('A preview shows only http and https addresses.')
  if (href.length > PREVIEW_LIMITS.addressLength)
    throw new Error(
      `An address may have ${PREVIEW_LIMITS.addressLength.toLocaleString('en')} characters at most.`,
    )
  return href
}

/** A forward listens on 127.0.0.1 only, where `localhost` could reach another program on ::1. */
export function throughForward(address: string, localPort: number): string {
  const url = new URL(address)
  if (!url.hostname.endsWith('.localhost')) url.hostname = '127.0.0.1'
  url.port = String(localPort)
  return url.href
}

/** Undoes that. `origins` has the host's origin for each forwarded one. */
export function asOnHost(address: string, origins: Record<string, string>): string {
  if (!URL.canParse(address)) return address
  const { origin, pathname, search, hash } = new URL(address)
  return origins[origin] ? origins[origin] + pathname + search + hash : address
}
