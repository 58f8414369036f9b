import { expect, test } from 'vitest'
import type { Task } from '@shared/model'
import type { TimelineEvent } from '@shared/stage'
import { findingsOf } from './report'

const task = (more: Partial<Task>) => ({ stage: 'review', reason: 'Why.', ...more }) as Task
const timeline = (...entries: string[]) =>
  entries.map((text, index) => ({ at: index + 1, kind: text.split(' ')[0], text }) as TimelineEvent)
const notesIn = (events: TimelineEvent[], since = 0) =>
  findingsOf(task({}), events, since).map(({ notes, moreNotes }) => [
    notes?.map(({ text }) => text),
    moreNotes,
  ])

test('a line repeats what the loop, a limit, the sandbox and a schedule did since the last report', () => {
  const events = timeline('pull old', 'schedule a', 'turn b', 'limit c', 'sandbox d', 'check e', 'pull f')
  expect(notesIn(events, 1)).toEqual([[['schedule a', 'limit c', 'sandbox d', 'pull f'], undefined]])
  expect(notesIn(timeline('turn a'))).toEqual([[undefined, undefined]])
})

test('a talkative kind hides no other, and a text is told once', () => {
  const blocked = Array.from({ length: 50 }, (_, count) => `sandbox ${count}`)
  expect(notesIn(timeline('limit a', 'pull b', ...blocked, 'sandbox 49'))).toEqual([
    [['limit a', 'pull b', 'sandbox 46', 'sandbox 47', 'sandbox 48', 'sandbox 49'], 47],
  ])
})

test('notes stand on a task’s last line only, also when that is a landing', () => {
  const landing = { at: 2, kind: 'landing', text: 'Landed.', receipt: { commit: 'a' } } as TimelineEvent
  const counts = (stage: Task['stage']) =>
    findingsOf(task({ stage }), [...timeline('limit a'), landing], 0).map(({ notes }) => notes?.length)
  expect([counts('landed'), counts('review')]).toEqual([[1], [undefined, 1]])
})

test.each(['idle', 'landed', 'review'] as const)('a note alone gives a task in %s a line', (stage) => {
  expect(findingsOf(task({ stage }), timeline('turn a', 'sandbox b'), 1)).toMatchObject([
    { notes: [{ text: 'sandbox b' }] },
  ])
})

test('a run that archived itself is told with its reply, and one that the user archived is not', () => {
  const lines = (hasArchivedItself: boolean) =>
    findingsOf(
      task({
        stage: 'idle',
        archived: true,
        lastReply: 'All is well.',
        scheduled: { scheduleId: 's', dueAt: 0, number: 1, hasArchivedItself },
      }),
      timeline('turn a', 'schedule b'),
      0,
    )
  expect(lines(true)).toMatchObject([{ outcome: 'unchanged', reply: 'All is well.' }])
  expect(lines(false)).toEqual([])
})
