import { expect, test } from 'vitest'
import { Announcements } from './announcements'
import type { Entry } from './entries'
import { agent, entry } from './entries.test-helper'

const unread = true
const asking = (id: string, since = 1) =>
  entry(id, 'needs-you', { need: 'request', unread, agent: agent({ id, since }) })

function announced(announcements: Announcements, ...entries: Entry[]) {
  for (const one of entries) announcements.note(one)
  return announcements.take([])[0]
}

const afterWork = (...entries: Entry[]) =>
  announced(new Announcements(), entry('a', 'working', { unread }), ...entries)

test('each request is announced once, and a further one is news', () => {
  const announcements = new Announcements()
  expect(announced(announcements, entry('a', 'working'), asking('a'))).toMatchObject({
    title: 'a needs you',
    body: 'Why.',
  })
  expect(announced(announcements, { ...asking('a'), reason: 'More.' })).toBeUndefined()
  expect(announced(announcements, asking('a', 2))?.title).toBe('a needs you')
})

test('the end of work is announced by its stage, and a failed landing although the agent was read', () => {
  expect(afterWork(entry('a', 'review', { unread, lastReply: 'Fixed.' }))).toMatchObject({
    title: 'a is ready for review',
    body: 'Fixed.',
  })
  expect(afterWork(entry('a', 'landed', { unread }))?.title).toBe('a has landed')
  expect(afterWork(entry('a', 'needs-you', { need: 'failed-landing' }))?.title).toBe('a needs you')
})

test('what was seen, went back to work or was stopped by the user is not announced', () => {
  for (const later of [
    [entry('a', 'idle', { unread }), entry('a', 'idle')],
    [entry('a', 'idle', { unread }), entry('a', 'working', { unread })],
    [entry('a', 'review', { unread, agent: agent({ outcome: 'interrupted' }) })],
    [entry('a', 'needs-you', { unread, need: 'paused' })],
  ])
    expect(afterWork(...later)).toBeUndefined()
})

test('what comes back unread from a restart is not announced', () => {
  const states = (['exited', 'starting', 'idle'] as const).map((state, since) =>
    entry('a', 'review', { unread, agent: agent({ state, since }) }),
  )
  expect(announced(new Announcements(), ...states)).toBeUndefined()
})

test('a burst is one announcement that leads to whoever needs the user', () => {
  expect(afterWork(entry('b', 'working'), entry('a', 'idle', { unread }), asking('b'))).toEqual({
    link: 'muster://session/b',
    title: 'News from 2 tasks',
    body: 'b needs you\na finished',
  })
})
