import type { Result } from '@shared/contract'
import type { Locator, Transcript } from '@shared/transcripts'

/** Agents that work at the same time would otherwise swap places at every line. */
const KEEPS_PLACE_MS = 10 * 60_000

export interface Listed extends Transcript {
  /** The time that it is sorted by. */
  placedAt: number
}

export interface Listing {
  transcripts: Listed[]
  problems: string[]
  nextCursor?: string
}

type Page = Result<'transcripts.discover'>

export const keyOf = ({ provider, id, home }: Locator): string => JSON.stringify([provider, id, home])

function merged(known: Listed[], kept: Listed[], fresh: Transcript[]): Listed[] {
  const places = new Map(known.map(({ locator, placedAt }) => [keyOf(locator), placedAt]))
  const all = new Map(kept.map((one) => [keyOf(one.locator), one]))
  for (const one of fresh) {
    const was = places.get(keyOf(one.locator)) ?? -Infinity
    all.set(keyOf(one.locator), {
      ...one,
      placedAt: one.updatedAt - was < KEEPS_PLACE_MS ? was : one.updatedAt,
    })
  }
  return [...all.values()].sort((a, b) => b.placedAt - a.placedAt)
}

/** Takes in the first page afresh. What was listed beyond its end stays. */
export function withNewest(
  before: Listing | undefined,
  { transcripts, problems, nextCursor }: Page,
): Listing {
  const known = before?.transcripts ?? []
  const end = nextCursor ? (transcripts.at(-1)?.updatedAt ?? 0) : -Infinity
  const listed = merged(
    known,
    known.filter(({ updatedAt }) => updatedAt <= end),
    transcripts,
  )
  // With nothing in common, more than a page is new and there may be a gap.
  const meets = known.some(({ updatedAt }) => updatedAt >= end)
  return {
    transcripts: listed,
    problems,
    nextCursor: meets && listed.length > transcripts.length ? before?.nextCursor : nextCursor,
  }
}

export function withOlder(before: Listing, { transcripts, problems, nextCursor }: Page): Listing {
  return {
    transcripts: merged(before.transcripts, before.transcripts, transcripts),
    problems: [...new Set([...before.problems, ...problems])],
    nextCursor,
  }
}
