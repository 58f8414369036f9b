import type { Task } from '@shared/model'
import type { EngineState } from '../engine/store'
import { sessionsIn } from '../engine/selectors'
import { remoteName } from '../hosts/names'
import { nameOf } from '../state/describe'
import type { Look } from '../state/describe'
import { standingOf } from '../tasks/standing'
import { search } from '../ui/search'

/** One without `whenEmpty` is shown only while it holds something. */
export const COLUMNS: { title: string; look: Look; whenEmpty?: string }[] = [
  { title: 'Needs you', look: 'waiting', whenEmpty: 'No one is waiting.' },
  { title: 'Working', look: 'busy', whenEmpty: 'No one is at work.' },
  { title: 'Done, unread', look: 'done', whenEmpty: 'You have seen it all.' },
  { title: 'Idle', look: 'idle', whenEmpty: 'No idle tasks.' },
  { title: 'Out of date', look: 'stale' },
]
const COLUMN_OF: Partial<Record<Look, number>> = { waiting: 0, busy: 1, starting: 1, stopping: 1, stale: 4 }

const isStuck = ({ missing, landing }: Task, look: Look): boolean =>
  look !== 'stale' && (missing || (landing?.state === 'failed' && look === 'failed'))

/** The task ids in each column: pinned ones first, then the longest wait, or elsewhere the latest change. */
export function boardColumns(
  state: Pick<EngineState, 'projects' | 'tasks' | 'sessions'>,
  query: string,
): string[][] {
  const cards = Object.values(state.tasks)
    .filter(({ archived }) => !archived)
    .map((task) => ({ task, ...standingOf(task, sessionsIn(state, task.id)) }))
  const matching = search(cards, query, ({ task, lead }) =>
    [
      task.title,
      task.branch,
      state.projects[task.projectId]?.name,
      remoteName(task),
      lead && nameOf(lead),
    ].join(' '),
  )

  return COLUMNS.map((_, column) => {
    const since = (card: (typeof cards)[number]): number =>
      (card.since ?? card.task.createdAt) * (column === 0 ? 1 : -1)
    return matching
      .filter(
        ({ task, look, isUnread }) =>
          column === (isStuck(task, look) ? 0 : (COLUMN_OF[look] ?? (isUnread ? 2 : 3))),
      )
      .sort((a, b) => Number(b.task.pinned ?? false) - Number(a.task.pinned ?? false) || since(a) - since(b))
      .map(({ task }) => task.id)
  })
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
