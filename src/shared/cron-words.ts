// A cron expression in plain words. `read-recurrence.ts` goes the other way.
import cronstrue from 'cronstrue'

export const DAYS = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday']
export const NTH = ['first', 'second', 'third', 'fourth']
const MOST_TIMES = 6

const listed = (words: string[]): string => new Intl.ListFormat('en-GB').format(words)
const twoDigits = (number: number): string => String(number).padStart(2, '0')
const every = (step: number, unit: string): string =>
  step === 1 ? `Every ${unit}` : `Every ${step} ${unit}s`
const numbersIn = (field: string): number[] | undefined =>
  /^\d+(,\d+)*$/.test(field) ? field.split(',').map(Number) : undefined
const ordinal = (day: number): string =>
  `${day}${(day < 11 || day > 13 ? ['th', 'st', 'nd', 'rd'][day % 10] : undefined) ?? 'th'}`

/** Only a step that divides the whole gives even gaps. */
function stepOf(field: string, whole: number): number | undefined {
  const step = field === '*' ? 1 : Number(/^\*\/(\d+)$/.exec(field)?.[1])
  return step < whole && whole % step === 0 ? step : undefined
}

/** What follows "every", and what follows "on". */
type Days = { every: string; on: string }

/** Nothing for days that have no short name. */
function daysOf(day: string, weekday: string): Days | undefined {
  const monthly = (which: string): Days => ({
    every: `month on the ${which}`,
    on: `the ${which} of the month`,
  })
  if (weekday === '*') {
    if (day === '*') return { every: 'day', on: '' }
    const dates = numbersIn(day)
    return day === 'L' ? monthly('last day') : dates && monthly(listed(dates.map(ordinal)))
  }
  if (day !== '*') return undefined
  if (weekday === '1-5') return { every: 'weekday', on: 'weekdays' }
  const [, one, nth] = /^([0-6])(?:#([1-4])|L)$/.exec(weekday) ?? []
  if (one) return monthly(`${NTH[Number(nth) - 1] ?? 'last'} ${DAYS[Number(one)]}`)
  const names = numbersIn(weekday)?.map((number) => DAYS[number % 7] ?? '')
  return names && { every: listed(names), on: listed(names.map((name) => `${name}s`)) }
}

function intervalOf(minute: string, hour: string): string | undefined {
  const [, from, to, by = '1'] = /^(\d+)-(\d+)(?:\/(\d+))?$/.exec(hour) ?? []
  const span = (end: number, past = 0): string =>
    ` from ${twoDigits(Number(from))}:${twoDigits(past)} to ${twoDigits(end)}:${twoDigits(past)}`
  const minutes = stepOf(minute, 60)
  if (minutes && hour === '*') return every(minutes, 'minute')
  if (minutes) return from && by === '1' ? every(minutes, 'minute') + span(Number(to) + 1) : undefined
  if (!/^\d+$/.test(minute)) return undefined
  const past = Number(minute)
  if (from) return from === to ? undefined : every(Number(by), 'hour') + span(Number(to), past)
  const hours = stepOf(hour, 24)
  return hours ? `${every(hours, 'hour')}${past ? ` at :${twoDigits(past)}` : ''}` : undefined
}

/** Words that `readRecurrence` reads back as the same times. Nothing where there are none. */
export function editableWords(cron: string): string | undefined {
  const fields = cron.split(' ')
  if (fields.length === 6) {
    const seconds = fields.slice(1).every((field) => field === '*') && stepOf(fields[0] ?? '', 60)
    return seconds ? every(seconds, 'second') : undefined
  }
  const [minute = '', hour = '', day = '', month, weekday = ''] = fields
  const days = month === '*' ? daysOf(day, weekday) : undefined
  if (!days) return undefined
  const interval = intervalOf(minute, hour)
  if (interval) return days.on ? `${interval} on ${days.on}` : interval
  const times = (numbersIn(hour) ?? []).flatMap((one) =>
    (numbersIn(minute) ?? []).map((past) => `${twoDigits(one)}:${twoDigits(past)}`),
  )
  return times.length > 0 && times.length <= MOST_TIMES
    ? `Every ${days.every} at ${listed(times)}`
    : undefined
}

export function wordsFor(cron: string): string {
  try {
    return editableWords(cron) ?? cronstrue.toString(cron, { use24HourTimeFormat: true })
  } catch {
    // The two libraries differ in the rarer marks.
    return cron
  }
}
