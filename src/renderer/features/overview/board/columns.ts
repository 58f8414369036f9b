import type { Task } from '@shared/model'
import { remoteName } from '@/engine/host-names'
import { mainSession } from '@/engine/selectors'
import { nameOf } from '@/engine/session-look'
import type { EngineState, Held } from '@/engine/store'
import { STAGE_LABELS } from '@/engine/task-look'
import { search } from '@/ui/search'

/** One without `whenEmpty` is shown only while it holds something. */
export const COLUMNS: { stage: keyof typeof STAGE_LABELS; whenEmpty?: string }[] = [
  { stage: 'needs-you', whenEmpty: 'Nothing needs you.' },
  { stage: 'working', whenEmpty: 'No one is at work.' },
  { stage: 'review', whenEmpty: 'No changes wait.' },
  { stage: 'idle', whenEmpty: 'No idle tasks.' },
  { stage: 'landed', whenEmpty: 'Nothing has landed.' },
  { stage: 'stale' },
]

/** The task ids in each column: pinned ones first, then the longest wait, or elsewhere the latest change. */
export function boardColumns(
  state: Pick<EngineState, 'projects' | 'tasks' | 'sessions'>,
  query: string,
): string[][] {
  function wordsOf(task: Held<Task>): string {
    const agent = mainSession(state, task.id)
    const project = state.projects[task.projectId]?.name
    return [task.title, task.branch, project, remoteName(task), agent && nameOf(agent)].join(' ')
  }
  const active = Object.values(state.tasks).filter(({ archived }) => !archived)
  const matching = search(active, query, wordsOf)

  return COLUMNS.map(({ stage }) => {
    const order = stage === 'needs-you' ? 1 : -1
    return matching
      .filter((task) => stage === (task.isStale ? 'stale' : task.stage))
      .sort(
        (a, b) =>
          Number(b.pinned ?? false) - Number(a.pinned ?? false) || order * (a.stageSince - b.stageSince),
      )
      .map(({ id }) => id)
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
