import type { ReactElement } from 'react'
import type { Session, Task } from '@shared/model'
import { plural } from '@shared/text'
import { isUnstarted } from '@/engine/checkout'
import { engineOf } from '@/engine/connection'
import { sessionsIn } from '@/engine/selectors'
import { useEngine } from '@/engine/store'
import type { Held } from '@/engine/store'
import { canLand } from '@/features/review/landing/describe'
import { askForFinish } from '@/features/start/waiting/TaskFinish'
import { canHaveFinish, canHold, canQueue, setFinish, setWhen } from '@/features/start/waiting/actions'
import { canContinue, continueTask } from '@/features/tasks/continuing'
import { hasBase, updateFromBase } from '@/features/tasks/upstream/task-actions'
import { PaletteGroup, matching } from '@/shell/palette/parts'
import { useWorkspace } from '@/shell/store'
import type { MenuEntry } from '@/ui/Menu'
import { openDialog, toast } from '@/ui/overlays'
import { MOST_IN_GRID, reconcileGrid } from '../board/grid-store'
import { LandAllDialog } from './LandAllDialog'
import { PromptAllDialog } from './PromptAllDialog'
import { RemoveDialog } from './RemoveDialog'
import { forEachTask } from './each'
import { selectedTasks } from './store'

interface Action {
  /** Says how many it applies to. */
  label: (tasks: string) => string
  appliesTo?: (task: Held<Task>) => unknown
  run: (tasks: Held<Task>[]) => unknown
}

const each =
  (run: (task: Held<Task>) => unknown): Action['run'] =>
  (tasks) =>
    forEachTask(tasks, run)

const setPinned = (pinned: boolean): Action['run'] =>
  each((task) => engineOf(task).call('tasks.update', { id: task.id, pinned }))

const unreadIn = ({ id }: Task): Held<Session>[] =>
  sessionsIn(useEngine.getState(), id).filter(({ unread }) => unread)

function showInGrid(tasks: Held<Task>[]): void {
  if (tasks.length > MOST_IN_GRID) return toast(`The grid holds ${MOST_IN_GRID} tasks at most.`)
  useWorkspace.setState({ view: 'grid', grid: tasks.map(({ id }) => id) })
  reconcileGrid()
}

const hasStarted = (task: Task): boolean => !isUnstarted(task)

const ACTIONS = {
  queue: {
    label: (tasks) => `Queue ${tasks}`,
    appliesTo: canQueue,
    // The first to be released takes a free slot.
    run: (tasks) =>
      forEachTask(
        tasks.toSorted((a, b) => (a.rank ?? 0) - (b.rank ?? 0)),
        setWhen('queued'),
      ),
  },
  hold: { label: (tasks) => `Hold ${tasks}`, appliesTo: canHold, run: each(setWhen('held')) },
  finish: {
    label: (tasks) => `Choose a Finish for ${tasks}…`,
    appliesTo: canHaveFinish,
    run: (tasks) => askForFinish(tasks, (finish) => forEachTask(tasks, (task) => setFinish(task, finish))),
  },
  prompt: {
    label: (tasks) => `Send a Prompt to ${tasks}…`,
    appliesTo: hasStarted,
    run: (tasks) => openDialog(<PromptAllDialog tasks={tasks} />),
  },
  continue: { label: (tasks) => `Continue ${tasks}`, appliesTo: canContinue, run: each(continueTask) },
  update: { label: (tasks) => `Update ${tasks} from Base`, appliesTo: hasBase, run: each(updateFromBase) },
  land: {
    label: (tasks) => `Land ${tasks}…`,
    appliesTo: canLand,
    run: (tasks) => openDialog(<LandAllDialog tasks={tasks} />),
  },
  grid: { label: (tasks) => `Show ${tasks} in the Grid`, appliesTo: hasStarted, run: showInGrid },
  read: {
    label: (tasks) => `Mark ${tasks} as Read`,
    appliesTo: (task) => unreadIn(task).length,
    run: each((task) =>
      Promise.all(unreadIn(task).map(({ id }) => engineOf(task).call('sessions.markRead', { id }))),
    ),
  },
  pin: { label: (tasks) => `Pin ${tasks}`, appliesTo: ({ pinned }) => !pinned, run: setPinned(true) },
  unpin: { label: (tasks) => `Unpin ${tasks}`, appliesTo: ({ pinned }) => pinned, run: setPinned(false) },
  archive: {
    label: (tasks) => `Archive ${tasks}…`,
    run: (tasks) => openDialog(<RemoveDialog way="archive" tasks={tasks} />),
  },
  delete: {
    label: (tasks) => `Delete ${tasks}…`,
    run: (tasks) => openDialog(<RemoveDialog way="delete" tasks={tasks} />),
  },
} satisfies Record<string, Action>

function entryOf({ label, appliesTo = () => true, run }: Action): { label: string; run: () => unknown }[] {
  const tasks = selectedTasks().filter(appliesTo)
  return tasks.length > 0 ? [{ label: label(plural(tasks.length, 'Task')), run: () => run(tasks) }] : []
}

export function selectionMenu(): MenuEntry[] {
  const { queue, hold, finish, prompt, update, land, grid, read, pin, unpin, archive } = ACTIONS
  return [
    ...[queue, hold, prompt, ACTIONS.continue, update, land, finish].flatMap(entryOf),
    'separator',
    ...[grid, read, pin, unpin].flatMap(entryOf),
    'separator',
    ...[archive, ACTIONS.delete].flatMap(entryOf),
  ]
}

export function SelectionGroup({ query }: { query: string }): ReactElement {
  const entries = Object.values<Action>(ACTIONS)
    .flatMap(entryOf)
    .map((entry) => ({ ...entry, id: `selected ${entry.label}` }))
  return <PaletteGroup heading="Selected tasks" entries={matching(entries, query)} />
}
