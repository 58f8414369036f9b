import type { DiffLine } from '@shared/diff-lines'

export { diffLines } from '@shared/diff-lines'
export type { DiffLine }

export const LOOKS: Record<DiffLine['kind'], { mark?: string; className?: string; word?: string }> = {
  added: { mark: '+', className: 'bg-good/10', word: 'bg-good/22' },
  removed: { mark: '−', className: 'bg-bad/10', word: 'bg-bad/22' },
  same: {},
  hunk: { className: 'bg-panel text-faint' },
  note: { className: 'text-faint' },
}

export const isChange = (line: DiffLine | undefined): boolean =>
  line?.kind === 'added' || line?.kind === 'removed'

/** In the new file, the first line from this index on, or else the last. */
export const lineNear = (lines: readonly DiffLine[], index: number): number | undefined =>
  (lines.find(({ after }, at) => at >= index && after) ?? lines.findLast(({ after }) => after))?.after

/** In the new file, or for a removed line in the old one. */
export const numberOf = ({ before, after }: DiffLine): number | undefined => after ?? before
