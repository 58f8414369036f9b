// When a cron expression falls due. No timer is set here.
import { Cron } from 'croner'
import { MusterError, messageOf } from './errors'

export interface Timing {
  cron: string
  timeZone: string
}

export const localTimeZone = (): string => new Intl.DateTimeFormat().resolvedOptions().timeZone ?? 'UTC'

/** Returns the zone as it is properly spelt. */
export function checkTimeZone(timeZone: string): string {
  try {
    const known = new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone
    // Some zones are known by an older name, which is not the one that the user chose.
    return known.toLowerCase() === timeZone.toLowerCase() ? known : timeZone
  } catch {
    throw new MusterError('invalid', `"${timeZone}" is not a time zone. Give one such as Europe/Berlin.`)
  }
}

/** Up to `most` times later than `after`. */
export function runsAfter(
  { cron, timeZone }: Timing,
  after: number,
  most: number,
  until = Infinity,
): number[] {
  const pattern = new Cron(cron, { timezone: timeZone })
  const runs: number[] = []
  while (runs.length < most) {
    const next = pattern.nextRun(new Date(runs.at(-1) ?? after))?.getTime()
    if (next === undefined || next > until) break
    runs.push(next)
  }
  return runs
}

/** Returns it with single spaces. */
export function checkCron(written: string, timeZone: string, now: number): string {
  const fields = written.trim().split(/\s+/)
  const cron = fields.join(' ')
  const refusal = (why: string): MusterError =>
    new MusterError('invalid', `The cron expression "${cron}" ${why}`)
  // With a colon, the library would take it for a date.
  if ((fields.length !== 5 && fields.length !== 6) || cron.includes(':'))
    throw refusal('needs five fields (minute, hour, day, month, weekday), or six with seconds first.')
  let runs: number[]
  try {
    runs = runsAfter({ cron, timeZone }, now, 1)
  } catch (error) {
    throw refusal(`cannot be read. ${messageOf(error).replace(/^CronPattern: |\.$/g, '')}.`)
  }
  if (runs.length === 0) throw refusal('names no day that ever comes.')
  return cron
}

/** Such as "Sat 2 Jan 09:00". Seconds are shown where there are some. */
export const momentIn = (timeZone: string, at: number): string =>
  new Date(at)
    .toLocaleString('en-GB', {
      timeZone,
      weekday: 'short',
      day: 'numeric',
      month: 'short',
      hour: '2-digit',
      minute: '2-digit',
      second: at % 60_000 === 0 ? undefined : '2-digit',
    })
    .replaceAll(',', '')
