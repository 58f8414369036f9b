import type { Discarded } from './review'

export interface DiffLine {
  kind: 'added' | 'removed' | 'same' | 'hunk' | 'note'
  text: string
  /** Its line in the old and the new file, where the hunk says. */
  before?: number
  after?: number
}

const KINDS: Record<string, DiffLine['kind']> = { '+': 'added', '-': 'removed', ' ': 'same', '': 'same' }

export function diffLines(patch: string): DiffLine[] {
  let before: number | undefined
  let after: number | undefined
  const lines = patch ? patch.replace(/\r?\n$/, '').split(/\r?\n/) : []
  return lines.map((line) => {
    if (line.startsWith('@@')) {
      ;[before, after] = /^@@ -(\d+)\S* \+(\d+)/.exec(line)?.slice(1).map(Number) ?? []
      return { kind: 'hunk', text: line }
    }
    const kind = KINDS[line.charAt(0)]
    if (!kind) return { kind: 'note', text: line }
    return {
      kind,
      text: line.slice(1),
      before: kind === 'added' || before === undefined ? undefined : before++,
      after: kind === 'removed' || after === undefined ? undefined : after++,
    }
  })
}

export const describeLines = (first: number, last: number): string =>
  first === last ? `line ${first}` : `lines ${first}–${last}`

export const describeDiscarded = ({ path, hunk }: Discarded): string =>
  hunk
    ? `Discarded a hunk of ${path}, at ${describeLines(hunk.first, hunk.last)}.`
    : `Discarded the changes to ${path}.`
