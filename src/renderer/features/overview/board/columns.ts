import type { Task } from '@shared/model'
import { byRank } from '@/engine/backlog'
import { remoteName } from '@/engine/host-names'
import { mainSession } from '@/engine/selectors'
import { nameOf } from '@/engine/session-look'
import type { EngineState, Held } from '@/engine/store'
import { STAGE_LABELS } from '@/engine/task-look'
import { search } from '@/ui/search'

interface Column {
  stage: keyof typeof STAGE_LABELS
  /** Without this, it is shown only while it holds something. */
  whenEmpty?: string
}

export type FilledColumn = Column & { ids: string[] }

export const COLUMNS: Column[] = [
  { stage: 'needs-you', whenEmpty: 'Nothing needs you.' },
  { stage: 'working', whenEmpty: 'No one is at work.' },
  { stage: 'review', whenEmpty: 'No changes wait.' },
  { stage: 'idle', whenEmpty: 'No idle tasks.' },
  { stage: 'landed', whenEmpty: 'Nothing has landed.' },
  { stage: 'backlog' },
  { stage: 'stale' },
]

/** The task ids in each column: the backlog in its order; otherwise pinned ones first, then the longest wait, or the latest change. */
export function boardColumns(
  state: Pick<EngineState, 'projects' | 'tasks' | 'sessions'>,
  query: string,
): string[][] {
  function wordsOf(task: Held<Task>): string {
    const agent = mainSession(state, task.id)
    const project = state.projects[task.projectId]?.name
    return [task.title, task.branch, project, remoteName(task), agent ? nameOf(agent) : task.agentName].join(
      ' ',
    )
  }
  const active = Object.values(state.tasks).filter(({ archived }) => !archived)
  const matching = search(active, query, wordsOf)

  return COLUMNS.map(({ stage }) => {
    const order = stage === 'needs-you' ? 1 : -1
    const byUrgency = (a: Task, b: Task): number =>
      Number(b.pinned ?? false) - Number(a.pinned ?? false) || order * (a.stageSince - b.stageSince)
    return matching
      .filter((task) => stage === (task.isStale ? 'stale' : task.stage))
      .sort(stage === 'backlog' ? byRank : byUrgency)
      .map(({ id }) => id)
  })
}

/** The board from left to right. A backlog comes first, and Idle then moves under To review to make room. */
export function boardLanes(columns: string[][], hasBacklog: boolean): FilledColumn[][] {
  const all = COLUMNS.map((column, index) => ({ ...column, ids: columns[index] ?? [] }))
  const shown = all.filter(({ ids, whenEmpty }) => ids.length > 0 || whenEmpty)
  if (!hasBacklog) return shown.map((column) => [column])
  const idle = all.filter(({ stage, ids }) => stage === 'idle' && ids.length > 0)
  return [
    all.filter(({ stage }) => stage === 'backlog'),
    ...shown
      .filter(({ stage }) => stage !== 'backlog' && stage !== 'idle')
      .map((column) => (column.stage === 'review' ? [column, ...idle] : [column])),
  ]
}

/** The card that an arrow key leads to. Sideways, it skips empty columns and keeps the row where it can. */
export function moveSelection(
  columns: string[][],
  selected: string | undefined,
  key: string,
): string | undefined {
  const column = columns.findIndex((ids) => selected !== undefined && ids.includes(selected))
  const own = columns[column]
  if (!own || selected === undefined) return columns.flat()[0]
  const row = own.indexOf(selected)
  const filled = (others: string[][]): string[] | undefined => others.find((ids) => ids.length > 0)
  const sideways = {
    ArrowLeft: filled(columns.slice(0, column).reverse()),
    ArrowRight: filled(columns.slice(column + 1)),
  }[key]
  if (sideways) return sideways[row] ?? sideways.at(-1)
  return { ArrowUp: own[row - 1], ArrowDown: own[row + 1], Home: own[0], End: own.at(-1) }[key] ?? selected
}
