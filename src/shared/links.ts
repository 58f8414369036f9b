import { MusterError } from './errors'
import { oneLine } from './text'
import { viewPlace } from './windows'

export const LINK_SCHEME = 'muster'
/** A running app is handed at most 32 KiB of arguments, and a character can take three bytes. */
export const MAX_LINK_LENGTH = 8000

export type Link = { host?: string } & (
  | { kind: 'session' | 'task'; id: string }
  | { kind: 'transcript'; provider: string; id: string }
  | { kind: 'new'; project?: string; provider?: string; prompt?: string }
  | { kind: 'report' }
)

const SHAPE = /^muster:\/\/([^?#]*)(?:\?([^#]*))?(?:#.*)?$/is
const NAME = /^\w[\w.:-]{0,199}$/
/** These could act as keys in a terminal, or hide part of a prompt from whoever reads it. */
const UNSEEN = /(?![\n\t])[\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/u

const malformed = (why: string): MusterError => new MusterError('invalid', `That link is malformed: ${why}.`)

function decode(encoded: string): string {
  try {
    return decodeURIComponent(encoded)
  } catch {
    throw malformed('its percent-encoding is broken')
  }
}

function nameIn(encoded: string | undefined, what: string): string {
  const name = decode(encoded ?? '')
  if (NAME.test(name)) return name
  throw malformed(name ? `its ${what} is not valid` : `it has no ${what}`)
}

/** Other parameters are ignored, since mail and chat programs add their own. */
function parameters<Key extends string>(query: string, keys: Key[]): Partial<Record<Key, string>> {
  const found: Partial<Record<Key, string>> = {}
  for (const pair of query.split('&')) {
    const key = keys.find((wanted) => pair.startsWith(`${wanted}=`))
    if (!key) continue
    if (key in found) throw malformed(`it has more than one ${key}`)
    const value = decode(pair.slice(key.length + 1).replaceAll('+', ' ')).replace(/\r\n?/g, '\n')
    if (UNSEEN.test(value)) throw malformed(`its ${key} holds control characters`)
    if (value) found[key] = value
  }
  return found
}

export const isLink = (text: string): boolean => /^muster:/i.test(text)

/** Throws a sentence for the user when the text is not a link that Muster knows. */
export function parseLink(text: string): Link {
  if (text.length > MAX_LINK_LENGTH) {
    const most = MAX_LINK_LENGTH.toLocaleString('en')
    throw new MusterError('too_large', `That link is too long: a link may have ${most} characters.`)
  }
  const [, path, query = ''] = SHAPE.exec(text) ?? []
  if (path === undefined) throw malformed('it does not start with muster://')
  // Windows adds a slash to some links.
  const [first = '', ...parts] = path.replace(/\/$/, '').split('/')
  const kind = first.toLowerCase()
  const host = parameters(query, ['host'])
  function expectParts(most: number): void {
    if (parts.length > most) throw malformed('its path has too many parts')
  }

  switch (kind) {
    case 'session':
    case 'task':
      expectParts(1)
      return { kind, id: nameIn(parts[0], 'id'), ...host }
    case 'transcript':
      expectParts(2)
      return { kind, provider: nameIn(parts[0], 'provider'), id: nameIn(parts[1], 'id'), ...host }
    case 'new':
      expectParts(0)
      return { kind, ...parameters(query, ['project', 'provider', 'prompt']), ...host }
    case 'report':
      expectParts(0)
      return { kind, ...host }
    default:
      throw new MusterError('unsupported', `Muster does not know links to "${oneLine(first, 40)}".`)
  }
}

/** The task or session that a link leads to. A page says what is wrong with one that cannot be read. */
export function placeOfLink(text: string): string | undefined {
  try {
    const link = parseLink(text)
    if (link.kind === 'new') return undefined
    if (link.kind === 'report') return viewPlace('report')
    return link.kind === 'transcript' ? viewPlace('history') : link.id
  } catch {
    return undefined
  }
}

export function formatLink(link: Link): string {
  const path = link.kind === 'transcript' ? [link.provider, link.id] : 'id' in link ? [link.id] : []
  const form = link.kind === 'new' && { project: link.project, provider: link.provider, prompt: link.prompt }
  const query = Object.entries({ ...form, host: link.host })
    .flatMap(([key, value]) => (value ? `${key}=${encodeURIComponent(value)}` : []))
    .join('&')
  return `${LINK_SCHEME}://${[link.kind, ...path.map(encodeURIComponent)].join('/')}${query && `?${query}`}`
}

export const sessionLink = (id: string): string => formatLink({ kind: 'session', id })
export const taskLink = (id: string): string => formatLink({ kind: 'task', id })
export const transcriptLink = ({ provider, id }: { provider: string; id: string }): string =>
  formatLink({ kind: 'transcript', provider, id })
