// Turns "every weekday at 9" into a cron expression. A word that it cannot place is refused, never passed over.
import { DAYS, NTH } from './cron-words'
import { MusterError } from './errors'

const EXAMPLES = 'Try "every weekday at 9:00", "every 2 hours" or a cron expression.'
const DAY = '(sun|mon|tue|wed|thu|fri|sat)(?:(?:s|nes|r|rs|ur)?(?:days?)?)'
const TIME = String.raw`(?:noon|midnight|\d{1,2}(?:[:.]\d\d)?(?: ?[ap]m)?)`
const FILLERS = new Set(['every', 'each', 'on', 'at', 'and', 'the', 'of', 'in', 'a', 'once', "o'clock"])
const PER_UNIT = { second: 60, minute: 60, hour: 24 }
const USUAL_HOURS = { morning: 9, afternoon: 15, evening: 18, night: 2 }

type PartOfDay = keyof typeof USUAL_HOURS
interface Time {
  hour: number
  minute: number
}

const refusal = (text: string): MusterError => new MusterError('invalid', text)
const dayNumber = (start = ''): number => DAYS.findIndex((name) => name.toLowerCase().startsWith(start))
const asField = (numbers: number[]): string => [...new Set(numbers)].sort((a, b) => a - b).join()

/** Hands out the parts of a phrase, each once. */
class Phrase {
  constructor(private rest: string) {}

  take(pattern: string): RegExpExecArray | undefined {
    const found = new RegExp(`(?<=^| )${pattern}(?= |$)`).exec(this.rest) ?? undefined
    if (found)
      this.rest = `${this.rest.slice(0, found.index)}|${this.rest.slice(found.index + found[0].length)}`
    return found
  }

  takeAll(pattern: string): RegExpExecArray[] {
    const found = this.take(pattern)
    return found ? [found, ...this.takeAll(pattern)] : []
  }

  get leftOver(): string | undefined {
    return this.rest.split(/[ |]/).find((word) => word && !FILLERS.has(word))
  }
}

function timeOf(text: string, part?: PartOfDay): Time {
  if (text === 'noon' || text === 'midnight') return { hour: text === 'noon' ? 12 : 0, minute: 0 }
  const [, digits, minutes = '0', half] = /^(\d+)(?:[:.](\d+))? ?([ap])?/.exec(text) ?? []
  const [given, minute] = [Number(digits), Number(minutes)]
  if (minute > 59 || given > (half ? 12 : 24) || (given === 24 && minute > 0))
    throw refusal(`"${text}" is not a time of day.`)
  if (half) return { hour: (given % 12) + (half === 'p' ? 12 : 0), minute }
  const isLate = part === 'night' ? given > 6 && given <= 12 : part && part !== 'morning' && given < 12
  return { hour: isLate ? (given + 12) % 24 : given, minute }
}

/** The fields for the day of the month and of the week. */
function readDays(phrase: Phrase): [string, string] {
  const isMonthly = phrase.take('month(?:ly)?')
  const nth = isMonthly && phrase.take(`(${NTH.join('|')}|last|1st|2nd|3rd|4th) ${DAY}`)
  if (nth) {
    const [, which = '', day] = nth
    return ['*', `${dayNumber(day)}${which === 'last' ? 'L' : `#${NTH.indexOf(which) + 1 || which[0]}`}`]
  }
  if (isMonthly && phrase.take('last day')) return ['L', '*']
  const dates = phrase.takeAll(String.raw`(\d+)(?:st|nd|rd|th)`).map(([, date]) => Number(date))
  if (dates.some((date) => date < 1 || date > 31)) throw refusal('A day of the month is from 1 to 31.')
  // "Every 2nd day" is not the 2nd of the month.
  if (isMonthly) return [asField(dates) || '1', '*']
  if (dates.length > 0) throw refusal('Say "every month on the 1st" for a day of the month.')

  const range = (from: number, to: number): number[] =>
    Array.from({ length: ((to - from + 7) % 7) + 1 }, (_, step) => (from + step) % 7)
  const days = [
    ...phrase.takeAll('(?:week|work|working )days?').flatMap(() => range(1, 5)),
    ...phrase.takeAll('weekends?').flatMap(() => range(6, 0)),
    ...phrase
      .takeAll(`(?:from )?${DAY}(?: to | through | ?- ?)${DAY}`)
      .flatMap(([, from, to]) => range(dayNumber(from), dayNumber(to))),
    ...phrase.takeAll(DAY).map(([, day]) => dayNumber(day)),
  ]
  const isWeekly = phrase.take('week(?:ly)?')
  if (days.length === 0 && !isWeekly) phrase.take('(?:day|daily)')
  const field = asField(days) || (isWeekly ? '1' : '*')
  return ['*', field === '1,2,3,4,5' ? '1-5' : field]
}

/** The fields up to the hour, for "every 2 hours" and the like. */
function readInterval(phrase: Phrase): string[] | undefined {
  const found =
    phrase.take(String.raw`every (?:(\d+|other) )?(second|minute|min|hour)s?(?! ${DAY})`) ??
    phrase.take('hourly')
  const isHalfHour = !found && phrase.take('every half(?: an)?[ -]hour')
  if (!found && !isHalfHour) return undefined
  const [, count = '1', name = 'hour'] = found ?? ['', '30', 'minute']
  const unit = (name === 'min' ? 'minute' : name) as keyof typeof PER_UNIT
  const step = count === 'other' ? 2 : Number(count)
  const span = phrase.take(`(?:from|between) (${TIME}) (?:to|until|and) (${TIME})`)
  const isEven = PER_UNIT[unit] % step === 0 || (unit === 'hour' && span && step > 0 && step < 24)
  if (!isEven)
    throw refusal(
      `The gaps would be uneven, since ${step} does not divide ${PER_UNIT[unit]}. Choose a number of ${unit}s that does.`,
    )
  const stepped = step === 1 ? '*' : step === PER_UNIT[unit] ? '0' : `*/${step}`
  const [from, to] = span ? [timeOf(span[1] ?? ''), timeOf(span[2] ?? '')] : []
  const end = to && (to.hour || 24)
  if (from && end && from.hour > end - (unit === 'hour' ? 0 : 1))
    throw refusal('A span must end later on the same day. Write "5pm" or "17:00".')

  if (unit === 'hour') {
    if (from && to && end) {
      const last = Math.min(23, to.minute < from.minute ? end - 1 : end)
      return [String(from.minute), `${from.hour}-${last}${step > 1 ? `/${step}` : ''}`]
    }
    const past = phrase.take(String.raw`(?::([0-5]\d)|([0-5]?\d) (?:minutes )?past)`)
    return [String(Number(past?.[1] ?? past?.[2] ?? 0)), stepped]
  }
  if (from?.minute || to?.minute) throw refusal('Such a span must begin and end on the hour.')
  const hours = from && end ? `${from.hour}-${end - 1}` : '*'
  return unit === 'minute' ? [stepped, hours] : [stepped, '*', hours]
}

/** The fields for the minute and the hour. */
function readTimes(phrase: Phrase): string[] {
  const part = phrase.take('(morning|afternoon|evening|night)(?:s|ly)?')?.[1] as PartOfDay | undefined
  const times = phrase.takeAll(`(?<!every )${TIME}`).map(([text]) => timeOf(text, part))
  if (times.length === 0) return ['0', String(USUAL_HOURS[part ?? 'morning'])]
  const [minutes, hours] = [times.map(({ minute }) => minute), times.map(({ hour }) => hour % 24)]
  const distinct = new Set(times.map(({ hour, minute }) => (hour % 24) * 60 + minute))
  if (new Set(minutes).size * new Set(hours).size !== distinct.size)
    throw refusal('One schedule has the same minutes in each of its hours. Make a schedule for each time.')
  return [asField(minutes), asField(hours)]
}

/** What looks like a cron expression is passed on as it is, for `checkCron` to judge. */
export function readRecurrence(text: string): string {
  const written = text.trim().replace(/\s+/g, ' ')
  if (/^[\d*?][\d*?,/-]* [\d*?][\d*?,/-]*( |$)/.test(written)) return written
  const words = written
    .toLowerCase()
    .replace(/ ?[,&] ?/g, ' and ')
    .replace(/^each /, 'every ')
    .replace(/\.$/, '')
  const phrase = new Phrase(words)
  if (!phrase.leftOver) throw refusal(`Say when it runs. ${EXAMPLES}`)
  if (/\bevery (?:\d+|other) (?:days?|weeks?|months?)\b/.test(words))
    throw refusal(
      'A schedule cannot count days, weeks or months. Name the days, as in "every Monday and Thursday".',
    )
  const interval = readInterval(phrase)
  const [day, weekday] = readDays(phrase)
  const times = interval ?? readTimes(phrase)
  if (phrase.leftOver) throw refusal(`"${phrase.leftOver}" is not understood here. ${EXAMPLES}`)
  return [...times, day, '*', weekday].join(' ')
}
