import type { UsageSummary } from '@shared/transcripts'

export type Group = UsageSummary['byDay'][number]

const MOST_DAYS = 366
const twoDigits = (value: number): string => String(value).padStart(2, '0')

/** The local midnight that begins a period of `days`, of which today is the last. */
export function startOfPeriod(days: number, now: Date): Date {
  return new Date(now.getFullYear(), now.getMonth(), now.getDate() - days + 1)
}

/** Each day of a period, with or without use. With no `days` it starts at the first use, at most a year ago. */
export function everyDay(used: Group[], days: number | undefined, now: Date): Group[] {
  const byKey = new Map(used.map((day) => [day.key, day]))
  const all = Array.from({ length: days ?? MOST_DAYS }, (_, back) => {
    const date = startOfPeriod(back + 1, now)
    const key = `${date.getFullYear()}-${twoDigits(date.getMonth() + 1)}-${twoDigits(date.getDate())}`
    return byKey.get(key) ?? { key, label: key, inputTokens: 0, cachedTokens: 0, outputTokens: 0 }
  }).reverse()
  return days ? all : all.filter(({ key }) => key >= (used[0]?.key ?? ''))
}
