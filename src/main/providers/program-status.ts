import type { AgentSignal, Reading } from './signals'

const READINGS = new Map<string, Reading | null>([
  ['idle', { activity: 'idle' }],
  ['done', { activity: 'idle', outcome: 'done' }],
  ['error', { activity: 'idle', outcome: 'failed' }],
  ['working', { activity: 'busy' }],
  ['blocked', { activity: 'waiting' }],
  ['clear', null],
])

/** Reads the payload of an OSC 7501 sequence: `state=working:id=..:msg=<base64>`. Unknown states say nothing. */
export function parseProgramStatus(payload: string): AgentSignal | undefined {
  const fields = new Map(
    Array.from(payload.matchAll(/(?:^|:)(\w+)=([^:]*)/g), ([, key, value]) => [key, value]),
  )
  const known = READINGS.get(fields.get('state') ?? '')
  if (known === undefined) return undefined

  const id = fields.get('id')
  const encoded = fields.get('msg') || (id && fields.get('title'))
  const reading = known && encoded ? { ...known, detail: Buffer.from(encoded, 'base64').toString() } : known
  return id ? { type: 'record', id, reading } : { type: 'reading', source: 'osc7501', reading }
}
