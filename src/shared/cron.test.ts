import fc from 'fast-check'
import { expect, test } from 'vitest'
import { checkCron, checkTimeZone, momentIn, runsAfter } from './cron'
import { editableWords, wordsFor } from './cron-words'
import { readRecurrence } from './read-recurrence'

const NOW = Date.parse('2027-01-02T03:00Z')
const runs = (cron: string, timeZone: string, after: string, count: number) =>
  runsAfter({ cron, timeZone }, Date.parse(after), count).map((at) => new Date(at).toISOString().slice(5, 16))

test('a time of day stays on the wall clock across both changes', () => {
  expect(runs('0 9 * * *', 'Europe/Berlin', '2027-03-27T00:00Z', 2)).toEqual(['03-27T08:00', '03-28T07:00'])
  expect(runs('0 9 * * *', 'America/New_York', '2027-11-06T00:00Z', 2)).toEqual([
    '11-06T13:00',
    '11-07T14:00',
  ])
})

test('a time in the skipped hour runs once, as that hour ends', () => {
  expect(runs('30 2 * * *', 'Europe/Berlin', '2027-03-27T12:00Z', 2)).toEqual(['03-28T01:00', '03-29T00:30'])
  expect(runs('15 2 * * *', 'Australia/Lord_Howe', '2027-10-02T12:00Z', 1)).toEqual(['10-02T15:30'])
})

test('a time in the repeated hour runs once, from wherever it is asked', () => {
  expect(runs('30 2 * * *', 'Europe/Berlin', '2027-10-30T12:00Z', 2)).toEqual(['10-31T00:30', '11-01T01:30'])
  expect(runs('30 2 * * *', 'Europe/Berlin', '2027-10-31T01:10Z', 1)).toEqual(['11-01T01:30'])
})

test('an hourly run keeps its pace through both changes', () => {
  for (const from of ['2027-03-27T22:10Z', '2027-10-30T22:10Z']) {
    const times = runsAfter({ cron: '0 * * * *', timeZone: 'Europe/Berlin' }, Date.parse(from), 6)
    expect(times.map((at) => (at - (times[0] ?? 0)) / 3600_000)).toEqual([0, 1, 2, 3, 4, 5])
  }
})

test('around a change, the next run is later than the question and the same from any moment before it', () => {
  const changes = [
    ['Europe/Berlin', '2027-03-28T01:00Z'],
    ['Europe/Berlin', '2027-10-31T01:00Z'],
    ['America/Santiago', '2027-09-05T04:00Z'],
    ['America/Santiago', '2027-04-04T03:00Z'],
    ['Australia/Lord_Howe', '2027-04-03T15:00Z'],
    ['Australia/Lord_Howe', '2027-10-02T15:30Z'],
  ] as const
  const crons = ['30 2 * * *', '0 0 * * *', '45 1,23 * * *', '*/20 * * * *', '0 */2 * * *', '*/15 1-3 * * *']
  const seconds = fc.integer({ min: -3 * 3600, max: 3 * 3600 })
  const [change, cron] = [fc.constantFrom(...changes), fc.constantFrom(...crons)]
  fc.assert(
    fc.property(change, cron, seconds, fc.nat(999), ([timeZone, at], one, offset, share) => {
      const from = Date.parse(at) + offset * 1000
      const next = (after: number) => runsAfter({ cron: one, timeZone }, after, 1)[0] ?? 0
      expect(next(from)).toBeGreaterThan(from)
      expect(next(from + Math.floor(((next(from) - from) * share) / 1000))).toBe(next(from))
    }),
    { numRuns: 1000 },
  )
})

test.each([
  ['* * *', 'needs five fields'],
  ['0 0 0 1 1 * 2030', 'needs five fields'],
  ['@daily', 'needs five fields'],
  ['Sat Jan 2 2100 09:00', 'needs five fields'],
  ['61 * * * *', 'Invalid value for minute: 61.'],
  ['*/0 * * * *', 'cannot be read'],
  ['0 0 30 2 *', 'names no day that ever comes'],
])('%s is refused', (cron, why) => expect(() => checkCron(cron, 'UTC', NOW)).toThrow(why))

test('spaces and the case of a zone are put right, and an unknown zone is named', () => {
  expect(checkCron(' 0  0\t29 2 * ', 'UTC', NOW)).toBe('0 0 29 2 *')
  expect(['europe/berlin', 'Asia/Kolkata'].map(checkTimeZone)).toEqual(['Europe/Berlin', 'Asia/Kolkata'])
  expect(() => checkTimeZone('Mars/Olympus')).toThrow('"Mars/Olympus" is not a time zone')
  expect([NOW, NOW + 5000].map((at) => momentIn('Asia/Tokyo', at))).toEqual([
    'Sat 2 Jan 12:00',
    'Sat 2 Jan 12:00:05',
  ])
})

test.each([
  ['Every weekday at 9', '0 9 * * 1-5'],
  ['daily', '0 9 * * *'],
  ['nightly', '0 2 * * *'],
  ['every night at 11', '0 23 * * *'],
  ['every night at 3', '0 3 * * *'],
  ['weekday evenings at 6.30', '30 18 * * 1-5'],
  ['Mondays, Wed & Thursdays at 6:30 PM.', '30 18 * * 1,3,4'],
  ['mon-fri at 12am', '0 0 * * 1-5'],
  ['friday to monday at noon', '0 12 * * 0,1,5,6'],
  ['at 9 and 17 on weekends', '0 9,17 * * 0,6'],
  ['weekly', '0 9 * * 1'],
  ['once a week on tuesday', '0 9 * * 2'],
  ['monthly', '0 9 1 * *'],
  ['on the 1st and 15th of every month at 8', '0 8 1,15 * *'],
  ['the last day of the month at midnight', '0 0 L * *'],
  ['every second Tuesday of the month', '0 9 * * 2#2'],
  ['hourly', '0 * * * *'],
  ['every other hour at :15', '15 */2 * * *'],
  ['every half hour', '*/30 * * * *'],
  ['every 15 min between 9am and 5pm on weekdays', '*/15 9-16 * * 1-5'],
  ['every 15 minutes from 9 to 17, weekdays', '*/15 9-16 * * 1-5'],
  ['every 3 hours from 8:30 to 18', '30 8-17/3 * * *'],
  ['every 10 seconds', '*/10 * * * * *'],
  [' 5  4 * * sun', '5 4 * * sun'],
])('"%s" is %s', (words, cron) => expect(readRecurrence(words)).toBe(cron))

test.each([
  ['', 'Say when it runs'],
  ['every', 'Say when it runs'],
  ['every 45 minutes', '45 does not divide 60'],
  ['every 0 hours', 'does not divide'],
  ['every 2 days', 'cannot count days'],
  ['every other monday', '"other" is not understood'],
  ['every second monday', '"second" is not understood'],
  ['every 2nd day', 'for a day of the month'],
  ['every 2 mondays', '"2" is not understood'],
  ['daily at 25', '"25" is not a time of day'],
  ['at 9:00 and 17:30', 'same minutes'],
  ['every day except sunday', 'is not understood'],
  ['every month on monday', '"monday" is not understood'],
  ['every hour at 9', '"9" is not understood'],
  ['every hour from 9 to 5', 'must end later'],
  ['tomorrow at 9', '"tomorrow" is not understood'],
])('"%s" is refused', (words, why) => expect(() => readRecurrence(words)).toThrow(why))

test('the words of an expression are read back as the same runs', () => {
  const list = (min: number, max: number) =>
    fc.uniqueArray(fc.integer({ min, max }), { minLength: 1, maxLength: 3 }).map((numbers) => numbers.join())
  const fields = fc.tuple(
    fc.oneof(list(0, 59), fc.constantFrom('*', '*/15', '*/7')),
    fc.oneof(list(0, 23), fc.constantFrom('*', '*/6', '*/5', '9-17', '0-23', '0-0', '8-20/5')),
    fc.oneof(
      list(1, 31).map((day) => `${day} * *`),
      list(0, 7).map((weekday) => `* * ${weekday}`),
      fc.constantFrom('* * *', 'L * *', '* * 1-5', '* * 5L', '* * 2#2', '1 * 1', '1 6 *'),
    ),
  )
  let worded = 0
  fc.assert(
    fc.property(fields, (parts) => {
      const words = editableWords(parts.join(' '))
      if (!words) return
      worded++
      const of = (cron: string) => runsAfter({ cron, timeZone: 'UTC' }, NOW, 40)
      expect(of(readRecurrence(words)), words).toEqual(of(parts.join(' ')))
    }),
    { numRuns: 300 },
  )
  expect(worded).toBeGreaterThan(100)
})

test('any text gives an expression or a refusal in words', () => {
  const words = 'every at on 0 9 24 60 7pm 2nd last month week day hour minutes from to mon night and : *'
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...words.split(' ')), { maxLength: 7 }), (chosen) => {
      try {
        expect(checkCron(readRecurrence(chosen.join(' ')), 'UTC', NOW)).not.toMatch(/NaN|undefined/)
      } catch (error) {
        expect(error).toMatchObject({ kind: 'invalid', message: expect.not.stringMatching(/NaN|undefined/) })
      }
    }),
    { numRuns: 1000 },
  )
})

test('an expression with no short name is described all the same', () => {
  expect(['0 9 * * 1-5', '0 9 1 6 *', '0 0 1 * +1'].map(wordsFor)).toEqual([
    'Every weekday at 09:00',
    'At 09:00, on day 1 of the month, only in June',
    '0 0 1 * +1',
  ])
})
