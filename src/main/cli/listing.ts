import type { Session } from '@shared/model'
import { oneLine, plural } from '@shared/text'
import { SHORT_ID } from './lookup'
import type { Listing } from './lookup'

const TITLE_LENGTH = 40
const DETAIL_LENGTH = 60

export const describeState = ({ state, outcome }: Session): string =>
  outcome && (state === 'idle' || state === 'exited') ? `${state} (${outcome})` : state

function age(ms: number): string {
  const seconds = Math.max(0, ms / 1000)
  const [size, unit] = (
    [
      [86_400, 'd'],
      [3600, 'h'],
      [60, 'm'],
    ] as const
  ).find(([one]) => seconds >= one) ?? [1, 's']
  return `${Math.floor(seconds / size)}${unit}`
}

/** Sessions as a table, those that wait first. Foreign text is flattened, so it cannot drive the terminal. */
export function formatListing({ projects, tasks, sessions }: Listing, now = Date.now()): string {
  const titles = new Map(tasks.map(({ id, title }) => [id, title]))
  const names = new Map(projects.map(({ id, name }) => [id, name]))
  const busyTasks = new Set(sessions.map(({ taskId }) => taskId))
  const waits = ({ state }: Session): number => Number(state === 'waiting')
  const rows = [
    ['ID', 'STATE', 'FOR', 'AGENT', 'PROJECT', 'TASK', 'DETAIL'],
    ...sessions
      .toSorted((a, b) => waits(b) - waits(a))
      .map((session) => [
        session.id.slice(0, SHORT_ID),
        describeState(session),
        age(now - session.since),
        session.guest?.name ?? session.name,
        names.get(session.projectId ?? '') ?? '-',
        titles.get(session.taskId ?? '') ?? session.cwd,
        [session.queue && `${plural(session.queue.length, 'prompt')} queued`, session.detail]
          .filter(Boolean)
          .join('; '),
      ]),
    ...tasks
      .filter(({ id }) => !busyTasks.has(id))
      .map(({ id, projectId, title, archived }) => [
        id.slice(0, SHORT_ID),
        archived ? 'archived' : '-',
        '-',
        '-',
        names.get(projectId) ?? '-',
        title,
        '',
      ]),
  ].map((row) =>
    row.map((cell, column) => oneLine(cell, column === row.length - 1 ? DETAIL_LENGTH : TITLE_LENGTH)),
  )
  if (rows.length === 1) return 'No tasks yet. Start one with: muster new "what to do"'
  const widths = rows.reduce(
    (most, row) => row.map((cell, column) => Math.max(cell.length, most[column] ?? 0)),
    [0],
  )
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    .join('\n')
}
