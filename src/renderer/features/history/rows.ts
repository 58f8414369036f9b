import type { Hit, Transcript } from '@shared/transcripts'
import { keyOf } from './listing'
import type { Listing } from './listing'

const SHOWN_OF_A_PROJECT = 6

export type Row = { key: string } & (
  | { kind: 'project'; project: string }
  | { kind: 'conversation'; transcript: Transcript }
  | { kind: 'hit'; hit: Hit }
  /** Leads to the rest of a project. */
  | { kind: 'rest'; project: string }
  | { kind: 'older'; loadsInView: boolean }
)

export const hitKey = ({ locator, index }: Pick<Hit, 'locator' | 'index'>): string =>
  `${keyOf(locator)}${index ?? ''}`

export const folderName = (path: string): string => path.split(/[\\/]/).findLast(Boolean) ?? 'Unknown folder'

export const hitRows = (hits: Hit[]): Row[] => hits.map((hit) => ({ kind: 'hit', key: hitKey(hit), hit }))

/** Projects by their latest conversation. Among several each shows only its latest, so none buries the others. */
export function listingRows({ transcripts, nextCursor }: Listing): Row[] {
  const groups = Map.groupBy(transcripts, ({ project }) => project)
  const rows = [...groups].flatMap(([project, own]): Row[] => {
    // Conversations with no known folder cannot be filtered for.
    const shown = groups.size > 1 && project ? own.slice(0, SHOWN_OF_A_PROJECT) : own
    return [
      { kind: 'project', key: `project ${project}`, project },
      ...shown.map((transcript): Row => ({
        kind: 'conversation',
        key: keyOf(transcript.locator),
        transcript,
      })),
      ...(shown.length < own.length ? [{ kind: 'rest', key: `rest ${project}`, project } as const] : []),
    ]
  })
  // Among several projects a page may add no row, and the next would be asked for at once.
  return nextCursor
    ? [...rows, { kind: 'older', key: `older ${nextCursor}`, loadsInView: groups.size === 1 }]
    : rows
}
