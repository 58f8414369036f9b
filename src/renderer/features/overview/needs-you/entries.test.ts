import { expect, test } from 'vitest'
import { entriesOf } from './entries'

const byId = (all: { id: string }[]): any => Object.fromEntries(all.map((one) => [one.id, one]))

test('a request is listed once, before what has failed, and a dev server not at all', () => {
  const tasks = [
    { id: 'landing', stage: 'needs-you', need: 'failed-landing', stageSince: 2 },
    { id: 'asking', stage: 'needs-you', need: 'request', stageSince: 3 },
    { id: 'setup', stage: 'needs-you', need: 'failed-setup', stageSince: 4 },
    { id: 'serving', stage: 'idle' },
  ]
  const sessions = [
    { id: 'asker', taskId: 'asking', state: 'waiting' },
    { id: 'unstarted', taskId: 'setup', state: 'waiting' },
    { id: 'server', taskId: 'serving', role: 'run', state: 'busy' },
    { id: 'loose', state: 'exited', trouble: { kind: 'cut-off' }, since: 1 },
  ]
  const entries = entriesOf({ tasks: byId(tasks), sessions: byId(sessions) }, [
    { id: 'may I', sessionId: 'asker', createdAt: 3 } as any,
    { id: 'look', sessionId: 'unstarted', kind: 'attention' } as any,
  ])
  expect(entries.map(({ id, need }) => `${id}: ${need}`)).toEqual([
    'may I: request',
    'loose: cut-off',
    'landing: failed-landing',
    'setup: failed-setup',
  ])
})
