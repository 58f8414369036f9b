import { reasonNow } from '@shared/agents'
import type { BacklogStatus, ReportLine } from '@shared/backlog'
import type { Result } from '@shared/contract'
import type { Project, Task } from '@shared/model'
import type { Receipt } from '@shared/review'
import { sentencesOf } from '@shared/schedules'
import type { ScheduleNews } from '@shared/schedules'
import type { TimelineEvent } from '@shared/stage'
import { oneLine, plural } from '@shared/text'
import { SHORT_ID } from './lookup'
import { outputOf } from './outcome'
import { indented, withOutput } from './output'
import { inColumns } from './table'

const TEXT_LENGTH = 300
const SECTIONS: [ReportLine['outcome'], string][] = [
  ['needs-you', 'Needs you'],
  ['landed', 'Landed'],
  ['reverted', 'Landed, then reverted'],
  ['review', 'Ready to review'],
  ['working', 'Still working'],
  ['unchanged', 'Changed nothing'],
  ['not-started', 'Not started'],
]

export type Report = Result<'report.get'> & Pick<BacklogStatus, 'pause'>

/** Local time, as `--since` takes it. */
function moment(at: number): string {
  const local = new Date(at - new Date(at).getTimezoneOffset() * 60_000)
  return local.toISOString().slice(0, 16).replace('T', ' ')
}

function duration(ms: number): string {
  const seconds = Math.ceil(ms / 1000)
  const minutes = Math.round(seconds / 60)
  if (seconds < 60) return `${seconds}s`
  return minutes < 60 ? `${minutes}m` : `${Math.floor(minutes / 60)}h ${minutes % 60}m`
}

function costOf(lines: ReportLine[]): string {
  const sum = (key: 'workMs' | 'tokens'): number => lines.reduce((total, line) => total + (line[key] ?? 0), 0)
  const [ms, tokens] = [sum('workMs'), sum('tokens')]
  return [ms && duration(ms), tokens && `${tokens.toLocaleString('en', { notation: 'compact' })} tokens`]
    .filter(Boolean)
    .join(', ')
}

const describeReceipt = ({ commit, base, commits, size, check }: Receipt): string =>
  `${commit.slice(0, SHORT_ID)} on ${base}: ${plural(commits, 'commit')}, ${plural(size.files, 'file')}, ` +
  `+${size.added} -${size.removed}, ${check ? 'check passed' : 'no check'}`

function evidenceFor({ taskId, outcome, receipt }: ReportLine, all: ReportLine[]): string {
  const id = taskId.slice(0, SHORT_ID)
  if (!receipt) return `muster ${outcome === 'review' ? 'diff' : 'timeline'} ${id}`
  const isLast = all.findLast((line) => line.taskId === taskId && line.receipt)?.receipt === receipt
  return `muster diff ${id} ${isLast ? '--landed' : `--commit ${receipt.commit.slice(0, SHORT_ID)}`}`
}

function detailsOf({ receipt, text, reply, notes = [], moreNotes }: ReportLine): string {
  return [
    oneLine(receipt ? describeReceipt(receipt) : text, TEXT_LENGTH),
    ...(reply ? [reply.replace(/^/gm, '> ')] : []),
    ...notes.map((note) => `${moment(note.at)}  ${oneLine(note.text, TEXT_LENGTH)}`),
    ...(moreNotes ? [`and ${moreNotes} more in its timeline`] : []),
  ].join('\n')
}

function formatNews(news: ScheduleNews): string {
  const command = `muster schedules ${news.pause ? 'resume' : 'show'} ${news.scheduleId.slice(0, SHORT_ID)}`
  return withOutput(inColumns([[news.title, command]]).join(), sentencesOf(news).join('\n'))
}

/** For each task: what it is and how to look into it, what became of it, and what was done on the way. */
export function formatReport({ since, lines, schedules = [], pause }: Report, projects: Project[]): string {
  const paused = pause ? [`The backlog is paused. ${oneLine(pause.reason, TEXT_LENGTH)}`] : []
  if (lines.length + schedules.length === 0)
    return [`Nothing has happened since ${moment(since)}.`, ...paused].join('\n')

  const names = new Map(projects.map(({ id, name }) => [id, name]))
  const hasSeveral = new Set(lines.map(({ projectId }) => projectId)).size > 1
  const heads = inColumns(
    lines.map((line) => [
      line.title,
      ...(hasSeveral ? [names.get(line.projectId) ?? ''] : []),
      costOf([line]),
      evidenceFor(line, lines),
    ]),
  )
  const sections = SECTIONS.map(([outcome, heading]) => ({
    heading,
    items: lines.flatMap((line, index) =>
      line.outcome === outcome ? withOutput(heads[index] ?? '', detailsOf(line)) : [],
    ),
  }))
    .toSpliced(1, 0, { heading: 'Schedules', items: schedules.map(formatNews) })
    .filter(({ items }) => items.length > 0)
  const tasks = plural(new Set(lines.map(({ taskId }) => taskId)).size, 'task')
  return [
    [`Since ${moment(since)}: ${[tasks, costOf(lines)].filter(Boolean).join(', ')}`, ...paused].join('\n'),
    ...sections.map(({ heading, items }) => `${heading} (${items.length})\n${indented(items.join('\n'))}`),
  ].join('\n\n')
}

function formatEvent({ at, text, receipt }: TimelineEvent): string {
  const { commands = [], output = '' } = receipt?.check ?? {}
  const evidence = receipt && [describeReceipt(receipt), ...commands.map((command) => `$ ${command}`), output]
  return withOutput(`${moment(at)}  ${oneLine(text, Infinity)}`, evidence?.join('\n'))
}

export const formatTimeline = (task: Task, events: TimelineEvent[]): string =>
  [...events.map(formatEvent), '', withOutput(`${task.stage}: ${reasonNow(task)}`, outputOf(task))].join('\n')
