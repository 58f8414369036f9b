import fc from 'fast-check'
import { expect, test } from 'vitest'
import type { Task } from '@shared/model'
import { newsOf, withSetback } from './history'
import { oldRuns } from './old-runs'
import { planned } from './row'
import type { Row } from './row'
import { step } from './step'
import type { Facts } from './step'

const HOUR = 3600_000
const START = Date.parse('2027-01-02T08:30Z')
const NINE = START + HOUR / 2
const hourly = (more: Partial<Row> = {}) =>
  planned(
    { cron: '0 * * * *', timeZone: 'UTC', makesUp: true, history: [], runCount: 0, task: {}, ...more } as Row,
    START,
  )
const at = (row: Row, now: number, more: Partial<Facts> = {}) => step(row, { now, startedAt: START, ...more })
const told = ({ history }: Row) => history.map(({ text }) => text)

test('nothing happens before its time, and one run at it', () => {
  const row = hourly()
  expect(at(row, NINE - 1)).toBe(row)
  expect(at(row, NINE + 40)).toMatchObject({
    pending: { dueAt: NINE, text: 'It was due on Sat 2 Jan 09:00.' },
    nextAt: NINE + HOUR,
    history: [],
  })
})

test('a night of sleep is told as missed, and made up once', () => {
  const row = at(hourly(), NINE + 7.5 * HOUR)
  expect(told(row)).toEqual([
    '8 runs from Sat 2 Jan 09:00 on were missed: the machine was asleep, or its clock was put forward.',
  ])
  expect(row).toMatchObject({ runCount: 1, nextAt: NINE + 8 * HOUR })
  expect(row.pending?.text).toMatch(/were missed.*makes up for that, once/)
  expect(at(row, NINE + 7.6 * HOUR)).toBe(row)
})

test('a run that fell due just before the engine started was missed', () => {
  expect(told(at(hourly(), NINE + 2000, { startedAt: NINE + 1000 }))).toEqual([
    'The run of Sat 2 Jan 09:00 was missed: Muster was not running.',
  ])
})

test('a run that is due on waking stands in for the missed ones', () => {
  expect(at(hourly(), NINE + 2 * HOUR + 1000)).toMatchObject({
    runCount: 1,
    pending: { dueAt: NINE + 2 * HOUR },
    history: [{ kind: 'missed', count: 2 }],
  })
})

test('a missed run is not made up if that is turned off, or the previous one is unfinished', () => {
  const now = NINE + HOUR / 2
  for (const row of [at(hourly({ makesUp: false }), now), at(hourly(), now, { unfinished: { taskId: 'a' } })])
    expect(row).toMatchObject({ runCount: 0, history: [{ kind: 'missed' }] })
})

test('years of missed seconds are not counted to the end', () => {
  expect(told(at(hourly({ cron: '* * * * * *' }), START + 30_000 * HOUR))[0]).toMatch(
    /^1,000 runs or more from/,
  )
})

test('skips in a row share an entry, and the history is bounded', () => {
  let row = hourly()
  for (let count = 0; count < 70; count++) row = at(row, NINE + count * HOUR, { unfinished: { taskId: 'a' } })
  expect(told(row)).toEqual([
    '70 runs from Sat 2 Jan 09:00 on were skipped: the previous one was unfinished.',
  ])
  for (let count = 0; count < 70; count++)
    row = withSetback(row, { kind: 'failed', at: count, dueAt: NINE, count: 1, cause: `${count}` })
  expect(row.history).toHaveLength(50)
  expect(newsOf(row, 59)).toMatchObject([{ events: { length: 6 }, moreEvents: 4 }])
  expect(newsOf(row, 69)).toEqual([])
})

test('a clock set back a little repeats nothing, and one that was far ahead holds nothing up', () => {
  const ran = at(hourly(), NINE)
  expect(at(ran, NINE - 2 * HOUR)).toBe(ran)
  expect(at(ran, NINE)).toBe(ran)
  const ahead = at(hourly(), START + 9000 * HOUR)
  expect(at(ahead, START + 60_000)).toMatchObject({ nextAt: NINE, runCount: 1 })
})

test('a paused schedule does nothing, and is in the report unless the user paused it', () => {
  const paused = (by: 'user' | 'stop') => hourly({ pause: { by, at: START } })
  expect(at(paused('user'), NINE + 5 * HOUR)).toEqual(paused('user'))
  expect([newsOf(paused('user'), 0).length, newsOf(paused('stop'), NINE).length]).toEqual([0, 1])
})

test('however the machine sleeps, each due time is run, skipped or missed exactly once', () => {
  const gap = fc.oneof(fc.constantFrom(HOUR, HOUR / 2, 4000), fc.integer({ min: 1, max: 9 * HOUR }))
  fc.assert(
    fc.property(fc.array(fc.tuple(gap, fc.boolean()), { maxLength: 20 }), (looks) => {
      let [row, now] = [hourly({ makesUp: false }), START]
      for (const [ms, isBusy] of looks) row = at(row, (now += ms), isBusy ? { unfinished: {} } : {})
      const counted = row.history.reduce((sum, { count }) => sum + count, row.runCount)
      expect(counted).toBe(Math.floor((now - NINE) / HOUR) + 1)
      expect(row.nextAt).toBeGreaterThan(now)
    }),
  )
})

test('only runs that archived themselves are old, and each schedule keeps its newest fifty', () => {
  const run = (id: string, more = {}) =>
    ({ id, archived: true, scheduled: { scheduleId: 's', hasArchivedItself: true, ...more } }) as Task
  const others = [run('own', { hasArchivedItself: undefined }), run('other', { scheduleId: 'other' })]
  const old = oldRuns([...others, ...Array.from({ length: 52 }, (_, index) => run(`${index}`))])
  expect([...old.values()].flat().map(({ id }) => id)).toEqual(['0', '1'])
})
