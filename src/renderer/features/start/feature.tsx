import type { ReactElement } from 'react'
import type { Project, Task } from '@shared/model'
import { useEngine } from '@/engine/store'
import type { Held } from '@/engine/store'
import { AddProjectDialog } from '@/features/projects/AddProjectDialog'
import { focusedProject } from '@/features/projects/chosen'
import { toggleSplit } from '@/features/review/changes/store'
import { forTask } from '@/features/review/commands'
import { isOnGitHub } from '@/features/review/github/status'
import { offer } from '@/features/tasks/menu'
import { restorePromptEdits, useIntents, usePromptEdits } from '@/features/tasks/prompt-edits'
import { hasBranch } from '@/features/tasks/upstream/task-actions'
import { always, given, inApp, taskThat } from '@/shell/commands/resolvers'
import { runCommand } from '@/shell/commands/run'
import type { Feature, Resolver } from '@/shell/feature'
import { useWorkspace } from '@/shell/store'
import { desktop } from '@/ui/desktop'
import { openDialog } from '@/ui/overlays'
import { pruneStore } from '@/ui/pruned'
import { NewTaskDialog } from './new-task/NewTaskDialog'
import type { Opening } from './new-task/TaskForm'
import { restoreDraft, shareChosenProject, updateDraft } from './new-task/draft'
import { finishStarts } from './new-task/starts'
import { canBeWaitedFor } from './order/after-choices'
import { Race } from './races/Race'
import { RaceBanner } from './races/RaceBanner'
import { isRacing, showRace } from './races/entrants'
import { LeftEditBanner } from './waiting/LeftEditBanner'
import { FinishMark, askForFinish } from './waiting/TaskFinish'
import { WaitingPage } from './waiting/WaitingPage'
import { canHaveFinish, canHold, canQueue, canStartNow, setFinish, setWhen } from './waiting/actions'
import { Welcome } from './welcome/Welcome'

const newTask = (opening: Opening, fits: (project: Project) => boolean): Resolver =>
  given(
    () => [focusedProject()].find((project) => project && fits(project)),
    ({ id }) => {
      updateDraft({ projectId: id })
      openDialog(<NewTaskDialog opening={opening} />)
    },
  )

function newTaskOn({ projectId, branch }: Task): void {
  updateDraft({ projectId, checkout: { projectId, kind: 'new', name: branch ?? undefined } })
  runCommand('task.new')
}

function newTaskAfter({ projectId, id }: Task): void {
  updateDraft({ projectId, after: [id] })
  runCommand('task.new')
}

const chooseFinish = (task: Held<Task>): Promise<void> =>
  askForFinish([task], (finish) => setFinish(task, finish))

const hasProjects = (): boolean => Object.keys(useEngine.getState().projects).length > 0

function RacePage(): ReactElement {
  const id = useWorkspace(({ race = '' }) => race)
  return <Race key={id} id={id} />
}

const compareRace = ({ raceId }: Task): void => showRace(raceId)

export const start = {
  views: { race: { Page: RacePage, title: 'Race' } },
  commands: {
    'task.new': always(() => openDialog(hasProjects() ? <NewTaskDialog /> : <AddProjectDialog />)),
    'app.quickLaunch': inApp(() => desktop.showQuickLaunch()),
    'task.newOnThis': given(taskThat(hasBranch), newTaskOn),
    'task.newAfterThis': given(taskThat(canBeWaitedFor), newTaskAfter),
    'task.startNow': given(taskThat(canStartNow), setWhen('now')),
    'task.queue': given(taskThat(canQueue), setWhen('queued')),
    'task.hold': given(taskThat(canHold), setWhen('held')),
    'task.finish': given(taskThat(canHaveFinish), chooseFinish),
    'github.start': newTask('issue', ({ id }) => isOnGitHub(id)),
    'race.new': newTask('race', ({ isGit }) => isGit),
    'race.compare': forTask(compareRace, isRacing),
    'review.split': () => (useWorkspace.getState().view === 'race' ? toggleSplit : undefined),
  },
  menus: {
    task: [
      { order: 1, entries: offer('Start Now', canStartNow, setWhen('now')) },
      { order: 2, entries: offer('Queue', canQueue, setWhen('queued')) },
      { order: 3, entries: offer('Hold', canHold, setWhen('held')) },
      { order: 14, entries: offer('Compare Race', isRacing, compareRace) },
      { order: 21, entries: offer('New Task on This One…', hasBranch, newTaskOn) },
      { order: 22, entries: offer('New Task After This One…', canBeWaitedFor, newTaskAfter) },
      { order: 17, entries: offer('When Finished…', canHaveFinish, chooseFinish) },
    ],
  },
  slots: {
    welcome: [{ order: 10, Part: Welcome }],
    waitingTask: [{ order: 10, Part: WaitingPage }],
    taskMarks: [{ order: 5, Part: FinishMark }],
    taskBanners: [
      { order: 25, Part: LeftEditBanner },
      { order: 40, Part: RaceBanner },
    ],
  },
  restore: () =>
    Promise.all([restoreDraft('window').then(() => finishStarts('window')), restorePromptEdits()]),
  start: shareChosenProject,
  prune(exists) {
    pruneStore(usePromptEdits, exists)
    pruneStore(useIntents, exists)
  },
} satisfies Feature
