import type { DiffLine } from '@shared/diff-lines'

export { diffLines } from '@shared/diff-lines'
export type { DiffLine }

export const LOOKS: Record<DiffLine['kind'], { mark?: string; className?: string }> = {
  added: { mark: '+', className: 'bg-good/10' },
  removed: { mark: '−', className: 'bg-bad/10' },
  same: {},
  hunk: { className: 'bg-panel text-faint' },
  note: { className: 'text-faint' },
}
