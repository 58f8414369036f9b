import type { Task } from '@shared/model'
import { hasFiles } from '@/engine/checkout'
import type { Held } from '@/engine/store'
import { given, taskThat } from '@/shell/commands/resolvers'
import { copyLink } from '@/shell/copy-link'
import type { Commands, Resolver } from '@/shell/feature'
import { togglePanel } from '@/shell/panels/store'
import { focusedTab, focusedTask, useWorkspace } from '@/shell/store'
import { openDialog } from '@/ui/overlays'
import { NeighbourPalette } from './TaskPalette'
import { archiveTask, deleteTask, renameTask, restoreTask, runSetup, togglePin } from './actions'
import { askForTaskBudget } from './budget/dialogs'
import { canContinue, continueTask } from './continuing'
import { toggleRun } from './processes/actions'
import {
  askToChangeBase,
  askWhereToPush,
  canChooseRemote,
  canPush,
  hasBase,
  pushTask,
  updateFromBase,
} from './upstream/task-actions'

export const activeTask = taskThat(({ archived }) => !archived)

/** Applies while the task's own page is shown. */
export const panelToggle = (name: string, fits: (task: Held<Task>) => boolean = () => true): Resolver =>
  given(
    taskThat((task) => useWorkspace.getState().view === 'task' && fits(task)),
    () => togglePanel(name),
  )

export const TASK_COMMANDS = {
  'view.processes': panelToggle('processes', hasFiles),
  'view.timeline': panelToggle('timeline'),
  'session.beside': given(focusedTab, () => openDialog(<NeighbourPalette />)),

  'task.continue': given(taskThat(canContinue), continueTask),
  'task.budget': given(activeTask, askForTaskBudget),
  'task.run': given(taskThat(hasFiles), toggleRun),
  'task.rename': given(focusedTask, renameTask),
  'task.pin': given(activeTask, togglePin),
  'task.copyLink': given(focusedTask, ({ id, host }) => copyLink({ kind: 'task', id, host })),
  'task.setup': given(
    taskThat(({ worktree, archived }) => worktree && !archived),
    runSetup,
  ),
  'task.archive': given(activeTask, archiveTask),
  'task.restore': given(
    taskThat(({ archived }) => archived),
    restoreTask,
  ),
  'task.delete': given(focusedTask, deleteTask),

  'task.update': given(taskThat(hasBase), updateFromBase),
  'task.changeBase': given(taskThat(hasBase), askToChangeBase),
  'task.push': given(taskThat(canPush), pushTask),
  'task.pushTo': given(taskThat(canChooseRemote), askWhereToPush),
} satisfies Commands
