import type { ChangedFile, Checkpoint, Discarded } from '@shared/review'
import type { Changes } from '../changes/store'

export type Named = Checkpoint & { name: string }

const NAMES: Record<Checkpoint['kind'], string> = {
  'before-turn': 'Before turn',
  'after-turn': 'After turn',
  rewind: 'Before a rewind',
  discard: 'Before a discard',
  update: 'Before an update',
  landing: 'Before landing',
  staged: 'What was staged',
  manual: 'Saved by you',
}

function nameOfDiscarded({ path, hunk }: Discarded): string {
  const lines = hunk && `:${hunk.first}${hunk.last > hunk.first ? `–${hunk.last}` : ''}`
  return `${path.slice(path.lastIndexOf('/') + 1)}${lines ?? ''}`
}

/** Turns are numbered as they begin, from the oldest that is kept. */
export function named(oldestFirst: readonly Checkpoint[]): Named[] {
  let count = 0
  const turnOf = new Map<string | undefined, number>()
  const repeats = new Map<string, number>()
  return oldestFirst.map((checkpoint) => {
    const { kind, sessionId, discarded } = checkpoint
    if (discarded) {
      const name = `Before ${kind === 'discard' ? 'discarding' : 'bringing back'} ${nameOfDiscarded(discarded)}`
      const repeat = (repeats.get(name) ?? 0) + 1
      repeats.set(name, repeat)
      return { ...checkpoint, name: repeat > 1 ? `${name} (${repeat})` : name }
    }
    if (checkpoint.isUndo) return { ...checkpoint, name: 'Before undoing an update' }
    if (!kind.endsWith('-turn')) return { ...checkpoint, name: NAMES[kind] }
    if (kind === 'before-turn' || !turnOf.has(sessionId)) turnOf.set(sessionId, ++count)
    return { ...checkpoint, name: `${NAMES[kind]} ${turnOf.get(sessionId)}` }
  })
}

const OPPOSITES: Partial<Record<ChangedFile['status'], ChangedFile['status']>> = {
  added: 'deleted',
  deleted: 'added',
}

/** What a rewind would do, given how the files differ from what it would make of them. */
export function rewindOf(since: Changes): Changes {
  const files = since.files.map((file) => ({
    ...file,
    path: file.oldPath ?? file.path,
    oldPath: file.oldPath && file.path,
    status: OPPOSITES[file.status] ?? file.status,
    added: file.removed,
    removed: file.added,
  }))
  return { ...since, files, from: since.to, to: since.from }
}
