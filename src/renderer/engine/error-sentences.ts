// The engine words some failures for scripts, and passes on what the system or an agent said. People get a sentence.
import { MusterError } from '@shared/errors'
import { capitalised } from '@shared/text'

/** The parameters whose own names would mean little. */
const FIELDS: Record<string, string> = {
  text: 'message',
  args: 'arguments',
  cwd: 'folder',
  env: 'environment',
  fixRounds: 'number of rounds',
}

function badParameter(where: string, what: string): string {
  const key = where.split('.').findLast((part) => !/^\d+$/.test(part)) ?? where
  const field = FIELDS[key] ?? key.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`)
  return /^(must|has) /.test(what) ? `The ${field} ${what}.` : `The ${field} is not valid: ${what}.`
}

function saidInJson(json: string): string | undefined {
  try {
    const parsed = JSON.parse(json) as { message?: unknown; error?: { message?: unknown } | string }
    const inner = typeof parsed.error === 'string' ? parsed.error : parsed.error?.message
    return [inner, parsed.message].find((said) => typeof said === 'string')
  } catch {
    return undefined
  }
}

export function sentenceFor(message: string): string {
  const [, where, what] = /^Bad parameters for [\w.]+: (?:([\w.]+): )?(.*)\.$/s.exec(message) ?? []
  if (what) return badParameter(where ?? 'request', what)
  if (message.startsWith('There is no method "'))
    return 'The engine on that machine is of an earlier version, which cannot do this. Update Muster there.'
  const [, reason, path] = /^E[A-Z\d]+: ([^,]+), \w+(?: '(.*)')?$/.exec(message) ?? []
  if (reason) return `${capitalised(reason)}${path ? `: ${path}` : '.'}`
  const start = message.indexOf('{"')
  const said = start < 0 ? undefined : saidInJson(message.slice(start))
  return said === undefined ? message : message.slice(0, start) + said
}

/** Every answer to the window's calls passes through here. */
export function rethrowAsSentence(error: unknown): never {
  if (error instanceof MusterError) error.message = sentenceFor(error.message)
  throw error
}
