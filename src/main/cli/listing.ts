import { needOf, needingYou, reasonNow } from '@shared/agents'
import type { BacklogStatus } from '@shared/backlog'
import { describeLimit, describeUse } from '@shared/budget-text'
import type { Project, Session, Task } from '@shared/model'
import { oneLine, plural } from '@shared/text'
import { SHORT_ID } from './lookup'
import type { Listing } from './lookup'
import { inColumns } from './table'

const REASON_LENGTH = 300

export const describeState = ({ state, outcome, asleep }: Session): string => {
  const notes = [(state === 'idle' || state === 'exited') && outcome, asleep && 'asleep'].filter(Boolean)
  return notes.length > 0 ? `${state} (${notes.join(', ')})` : state
}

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

const budgetNote = ({ budget, spent, need }: Task): string =>
  budget && need !== 'over-budget' ? ` Budget: ${describeUse(budget, spent)}.` : ''

/** In the order in which they start. */
export const backlogOf = (tasks: Task[]): Task[] =>
  tasks.filter(({ stage }) => stage === 'backlog').sort((a, b) => (a.rank ?? 0) - (b.rank ?? 0))

/** A row for each task and its agent, with its other sessions below. What needs the user comes first, and the backlog last. */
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
      agent ? nameOf(agent) : (task.agentName ?? '-'),
      agent ? describeState(agent) : (task.stage === 'backlog' && task.when) || '-',
      names.get(task.projectId) ?? '-',
      task.title,
      `${reasonNow(task) ?? ''}${budgetNote(task)}`,
    ]
    return [row, ...own.filter((other) => other !== agent).map((other) => sessionRow(other, task))]
  }

  const urgent = needingYou(tasks, sessions)
  const rows = [
    ...urgent.tasks.flatMap(taskRows),
    ...urgent.sessions.map((session) => sessionRow(session)),
    ...tasks.filter((task) => task.stage !== 'backlog' && !urgent.tasks.includes(task)).flatMap(taskRows),
    ...sessions
      .filter((session) => !session.taskId && !urgent.sessions.includes(session))
      .map((session) => sessionRow(session)),
    ...backlogOf(tasks).flatMap(taskRows),
  ]
  if (rows.length === 0) return 'No tasks yet. Start one with: muster new "what to do"'
  return inColumns([['ID', 'STAGE', 'FOR', 'AGENT', 'STATE', 'PROJECT', 'TASK', 'REASON'], ...rows]).join(
    '\n',
  )
}

interface Backlog extends Omit<BacklogStatus, 'newsAt'> {
  tasks: Task[]
  working: number
  maxWorking: number
}

export const describePause = ({ by, reason }: NonNullable<BacklogStatus['pause']>): string =>
  `${oneLine(reason, REASON_LENGTH)} ${
    by === 'budget'
      ? '"muster backlog" raises it with --budget-tokens or --budget-time.'
      : '"muster backlog resume" lets it go on.'
  }`

export function formatBacklog(
  { tasks, working, maxWorking, pause, budget, spent, limits = [] }: Backlog,
  projects: Project[],
): string {
  const names = new Map(projects.map(({ id, name }) => [id, name]))
  const held = tasks.filter(({ when }) => when === 'held').length
  const rows = tasks.map((task) => [
    task.id.slice(0, SHORT_ID),
    task.when ?? '-',
    task.finish ?? '-',
    task.agentName ?? '-',
    names.get(task.projectId) ?? '-',
    task.title,
    task.reason,
  ])
  return [
    `${tasks.length - held} queued, ${held} held, ${working} working in ${plural(maxWorking, 'slot')}.`,
    ...(budget && pause?.by !== 'budget' ? [`Budget: ${describeUse(budget, spent)}.`] : []),
    ...(pause ? [`Paused. ${describePause(pause)}`] : []),
    ...limits.map((limit) => `${describeLimit(limit, Date.now())}.`),
    ...(rows.length > 0
      ? ['', ...inColumns([['ID', 'WHEN', 'FINISH', 'AGENT', 'PROJECT', 'TASK', 'REASON'], ...rows])]
      : ['Queue a task with: muster new --queue "what to do"']),
  ].join('\n')
}
