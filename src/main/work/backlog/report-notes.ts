import { noteSchema } from '@shared/backlog'
import type { Note, ReportLine } from '@shared/backlog'
import type { TimelineEvent } from '@shared/stage'
import { oneLine } from '@shared/text'

const MOST_NOTES = 6
const NOTE_LENGTH = 300
const KINDS = new Set<string>(noteSchema.shape.kind.options)

export const isNote = (event: TimelineEvent): event is TimelineEvent & Note => KINDS.has(event.kind)

/** The latest few, with each text once. The latest of each kind is always among them, so that a talkative kind hides no other. */
export function notesOf(events: TimelineEvent[]): Pick<ReportLine, 'notes' | 'moreNotes'> {
  const all = events.filter(isNote)
  if (all.length === 0) return {}
  const distinct = new Set(new Map(all.map((note) => [`${note.kind} ${note.text}`, note])).values())
  const chosen = new Set(new Map(all.map((note) => [note.kind, note])).values())
  for (const note of all.toReversed()) if (chosen.size < MOST_NOTES && distinct.has(note)) chosen.add(note)
  return {
    notes: all
      .filter((note) => chosen.has(note))
      .map(({ at, kind, text }) => ({ at, kind, text: oneLine(text, NOTE_LENGTH) })),
    moreNotes: all.length - chosen.size || undefined,
  }
}
