import type { ReportLine } from '@shared/backlog'
import type { Result } from '@shared/contract'
import type { Held } from '@/engine/store'
import type { Look } from '@/ui/StateIcon'

export type HostReport = Held<Result<'report.get'>>
export type Line = Held<ReportLine>

export interface Section {
  outcome: ReportLine['outcome']
  title: string
  look: Look
  lines: Line[]
}

const SECTIONS: Omit<Section, 'lines'>[] = [
  { outcome: 'needs-you', title: 'Needs you', look: 'waiting' },
  { outcome: 'landed', title: 'Landed', look: 'landed' },
  { outcome: 'review', title: 'Ready to review', look: 'review' },
  { outcome: 'working', title: 'Still working', look: 'busy' },
  { outcome: 'unchanged', title: 'Changed nothing', look: 'idle' },
  { outcome: 'not-started', title: 'Never started', look: 'queued' },
]

const linesOf = (reports: HostReport[]): Line[] =>
  reports.flatMap(({ host, lines }) => lines.map((line) => ({ ...line, host })))

/** All hosts' lines together, oldest first. A landing keeps its place when it is reverted. */
export function sectionsOf(reports: HostReport[]): Section[] {
  const all = linesOf(reports).sort((a, b) => a.event.at - b.event.at)
  return SECTIONS.map((section) => ({
    ...section,
    lines: all.filter(({ outcome }) => (outcome === 'reverted' ? 'landed' : outcome) === section.outcome),
  })).filter(({ lines }) => lines.length > 0)
}

export type Totals = Record<
  'landed' | 'needsYou' | 'toReview' | 'added' | 'removed' | 'workMs' | 'tokens',
  number
>

export function totalsOf(reports: HostReport[]): Totals {
  const all = linesOf(reports)
  const having = (wanted: ReportLine['outcome']): Line[] => all.filter(({ outcome }) => outcome === wanted)
  const sum = (lines: Line[], valueOf: (line: Line) => number | undefined): number =>
    lines.reduce((total, line) => total + (valueOf(line) ?? 0), 0)
  return {
    landed: having('landed').length,
    needsYou: having('needs-you').length,
    toReview: having('review').length,
    added: sum(having('landed'), ({ receipt }) => receipt?.size.added),
    removed: sum(having('landed'), ({ receipt }) => receipt?.size.removed),
    workMs: sum(all, ({ workMs }) => workMs),
    tokens: sum(all, ({ tokens }) => tokens),
  }
}
