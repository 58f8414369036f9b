import { expect, test } from 'vitest'
import { Announcements } from './announcements'
import type { Backlog, Entry } from './entries'
import { entry } from './entries.test-helper'

const task = (id: string, stage: Entry['stage'], more: Partial<Entry> = {}) =>
  entry(id, stage, { isUnattended: true, unread: stage !== 'backlog', ...more })
const queued = (id: string, isDue = true) => task(id, 'backlog', { when: 'queued', isDue })
const failed = (id: string) => task(id, 'needs-you', { need: 'failed-landing' })
const outage = { by: 'failures', reason: 'Three failed.', at: 1 } as const

/** Gives a function that applies changes, and says what is then announced. */
function night(found: Omit<Backlog, 'entries'> = {}) {
  const [announcements, entries, { host }] = [new Announcements(), new Map<string, Entry>(), found]
  announcements.noteBacklog(found)
  return (changes: Entry[], pause?: Backlog['pause']) => {
    for (const one of changes) {
      entries.set(one.id, { ...one, host })
      announcements.note({ ...one, host })
    }
    return announcements
      .take([{ host, pause, entries: [...entries.values()] }])
      .map(({ title, body, link }) => `${title}: ${body} ${link}`)
  }
}

test('a backlog is announced when a task needs the user and at its end, and at no other step', () => {
  const after = night()
  expect(
    after([...['a', 'b', 'c', 'd'].map((id) => queued(id)), task('e', 'backlog', { when: 'held' })]),
  ).toEqual([])
  expect(after([task('a', 'working'), task('a', 'landed')])).toEqual([])
  expect(after([task('b', 'working'), failed('b'), queued('d', false)])).toEqual([
    'b needs you: Why. muster://session/of-b',
  ])
  expect(after([task('c', 'working'), task('c', 'landed')])).toEqual([
    'The backlog has gone as far as it can: 2 landed, 1 needs you, 1 not started muster://report',
  ])
  expect(after([task('c', 'landed', { isFinished: true })])).toEqual([])
  expect(
    after([task('b', 'working'), task('b', 'landed'), task('d', 'working'), task('d', 'review')]),
  ).toEqual(['The backlog is done: 1 landed, 1 to review muster://report'])
})

test('a last task that needs the user shares the summary, which names its host', () => {
  expect(
    night({ host: 'box' })([task('a', 'working'), task('b', 'working'), task('a', 'landed'), failed('b')]),
  ).toEqual([
    'The backlog on box has gone as far as it can: 1 landed, 1 needs you\nb needs you muster://report?host=box',
  ])
})

test('a lone task is announced once, by name', () => {
  const after = night()
  expect(after([task('a', 'working'), failed('a')])).toEqual(['a needs you: Why. muster://session/of-a'])
  expect(after([task('a', 'working'), task('a', 'landed', { unread: false })])).toEqual([
    'a has landed: Why. muster://session/of-a',
  ])
})

test('a pause of its own is announced once, unless it was there from the start', () => {
  const after = night()
  expect(after([task('a', 'working'), queued('b', false)], outage)).toEqual([
    'The backlog has paused itself: Three failed. muster://report',
  ])
  expect(after([], outage)).toEqual([])
  expect(night({ pause: outage })([queued('b', false)], outage)).toEqual([])
})

test('Stop Everything and a host that cannot be reached end nothing worth telling', () => {
  const working = [task('a', 'working'), task('b', 'working')]
  expect(night()([...working, task('a', 'landed'), task('b', 'needs-you', { need: 'paused' })])).toEqual([])
  const announcements = new Announcements()
  for (const one of [...working, task('a', 'landed')]) announcements.note(one)
  expect(announcements.take([])).toEqual([])
})

test('a scheduled run is announced only if it has changed something', () => {
  const after = night()
  const run = (id: string, stage: Entry['stage']) => task(id, stage, { isScheduled: true })
  expect(after([run('a', 'working'), run('a', 'idle')])).toEqual([])
  expect(after([run('b', 'working'), run('b', 'review')])).toEqual([expect.stringContaining('b is ready')])
})
