import fc from 'fast-check'
import { expect, test } from 'vitest'
import { OpenCodeEvents } from './events'

const status = (sessionID: string, type: string) => ({
  type: 'session.status',
  properties: { sessionID, status: { type } },
})
const asked = (sessionID: string) => ({
  type: 'permission.asked',
  properties: { id: `${sessionID}-1`, sessionID, permission: 'bash', patterns: ['ls'] },
})
const signalsOf = (events: unknown[], reader = new OpenCodeEvents()) =>
  events.flatMap((event) => reader.read(event))

test('once every session is idle, no request or rubbish keeps the pane busy or waiting', () => {
  const session = fc.constantFrom('main', 'child')
  const event = fc.oneof(
    session.map(asked),
    session.map((id) => status(id, 'busy')),
    session.map((id) => status(id, 'retry')),
    fc.jsonValue(),
  )
  fc.assert(
    fc.property(fc.array(event), (events) => {
      expect(signalsOf([...events, status('main', 'idle'), status('child', 'idle')]).at(-1)).toMatchObject({
        reading: { activity: 'idle' },
      })
    }),
  )
})

test('a subagent’s request needs the user, and its session is not the conversation', () => {
  const born = { type: 'session.created', properties: { info: { id: 'child', parentID: 'main' } } }
  const signals = signalsOf([status('main', 'busy'), born, status('child', 'busy'), asked('child')])
  expect(signals.at(-1)).toMatchObject({ reading: { activity: 'waiting', detail: 'Approve bash: ls' } })
  expect(signals.filter(({ type }) => type === 'conversation')).toEqual([
    { type: 'conversation', id: 'main' },
  ])
})
