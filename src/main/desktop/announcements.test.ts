import { expect, test } from 'vitest'
import { Announcements } from './announcements'

const session = (id: string, state: string, more = {}): any => ({
  id,
  name: 'Agent',
  state,
  since: 1,
  unread: true,
  ...more,
})

function announced(announcements: Announcements, ...sessions: any[]) {
  for (const one of sessions) announcements.note(one)
  return announcements.take(({ id }) => id)
}

test('each event is announced once, and the same state entered again is a new one', () => {
  const announcements = new Announcements()
  expect(announced(announcements, session('a', 'waiting'))?.title).toBe('a needs you')
  expect(announced(announcements, session('a', 'waiting', { detail: 'more' }))).toBeUndefined()
  expect(announced(announcements, session('a', 'waiting', { since: 2 }))?.title).toBe('a needs you')
})

test('what was seen, went back to work, came back from a restart or was stopped by the user is not announced', () => {
  for (const later of [
    [session('a', 'idle', { unread: false })],
    [session('a', 'busy')],
    [session('a', 'starting'), session('a', 'idle', { since: 2 })],
    [session('a', 'stopping'), session('a', 'exited')],
  ]) {
    expect(announced(new Announcements(), session('a', 'idle'), ...later)).toBeUndefined()
  }
})

test('a burst is one announcement that leads to whoever waits', () => {
  const burst = [session('a', 'idle'), session('b', 'exited', { outcome: 'failed' }), session('c', 'waiting')]
  expect(announced(new Announcements(), ...burst)).toEqual({
    sessionId: 'c',
    title: 'News from 3 sessions',
    body: 'c needs you\na finished\nb failed',
  })
})
