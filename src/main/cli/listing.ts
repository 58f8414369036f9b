import { needOf, needingYou } from '@shared/agents'
import type { Session, Task } from '@shared/model'
import { oneLine, plural } from '@shared/text'
import { SHORT_ID } from './lookup'
import type { Listing } from './lookup'

const TITLE_LENGTH = 40
const REASON_LENGTH = 100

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

/** A failed one stays, so that its output can be read. */
const isFinishedSetup = ({ id, role, state }: Session, task: Task | undefined): boolean =>
  role === 'setup' && state === 'exited' && !(task?.need === 'failed-setup' && task.setup?.sessionId === id)

/** Leaves out archived tasks and finished set-ups. */
export function currentPart({ projects, tasks, sessions }: Listing): Listing {
  const byId = new Map(tasks.map((task) => [task.id, task]))
  return {
    projects,
    tasks: tasks.filter(({ archived }) => !archived),
    sessions: sessions.filter((session) => {
      const task = byId.get(session.taskId ?? '')
      return !task?.archived && !isFinishedSetup(session, task)
    }),
  }
}

const detailOf = ({ queue, trouble, detail }: Session): string =>
  [queue && `${plural(queue.length, 'prompt')} queued`, trouble?.detail ?? detail].filter(Boolean).join('; ')

function asTable(rows: string[][]): string {
  const cells = rows.map((row) =>
    row.map((cell, column) => oneLine(cell, column === row.length - 1 ? REASON_LENGTH : TITLE_LENGTH)),
  )
  const widths = cells.reduce(
    (most, row) => row.map((cell, column) => Math.max(cell.length, most[column] ?? 0)),
    [0],
  )
  return cells
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    .join('\n')
}

/** A row for each task and its agent, with its other sessions below. What needs the user comes first. */
export function formatListing({ projects, tasks, sessions }: Listing, now = Date.now()): string {
  const names = new Map(projects.map(({ id, name }) => [id, name]))
  const nameOf = (session: Session): string => session.guest?.name ?? session.name

  const sessionRow = (session: Session, task?: Task): string[] => [
    session.id.slice(0, SHORT_ID),
    !task && needOf(session) ? 'needs-you' : '-',
    age(now - session.since),
    nameOf(session),
    describeState(session),
    names.get(session.projectId ?? '') ?? '-',
    task?.title ?? session.cwd,
    detailOf(session),
  ]

  function taskRows(task: Task): string[][] {
    const own = sessions.filter(({ taskId }) => taskId === task.id)
    const agent = own.find(({ id }) => id === task.sessionId)
    // An engine of an earlier version tells no stage.
    const row = [
      (agent ?? task).id.slice(0, SHORT_ID),
      task.archived ? 'archived' : (task.stage ?? '-'),
      age(now - (task.archivedAt ?? task.stageSince ?? task.createdAt)),
      agent ? nameOf(agent) : '-',
      agent ? describeState(agent) : '-',
      names.get(task.projectId) ?? '-',
      task.title,
      task.reason ?? '',
    ]
    return [row, ...own.filter((other) => other !== agent).map((other) => sessionRow(other, task))]
  }

  const urgent = needingYou(tasks, sessions)
  const rows = [
    ...urgent.tasks.flatMap(taskRows),
    ...urgent.sessions.map((session) => sessionRow(session)),
    ...tasks.filter((task) => !urgent.tasks.includes(task)).flatMap(taskRows),
    ...sessions
      .filter((session) => !session.taskId && !urgent.sessions.includes(session))
      .map((session) => sessionRow(session)),
  ]
  if (rows.length === 0) return 'No tasks yet. Start one with: muster new "what to do"'
  return asTable([['ID', 'STAGE', 'FOR', 'AGENT', 'STATE', 'PROJECT', 'TASK', 'REASON'], ...rows])
}
