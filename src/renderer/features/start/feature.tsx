import type { ReactElement } from 'react'
import type { Project, Task } from '@shared/model'
import { useEngine } from '@/engine/store'
import { AddProjectDialog } from '@/features/projects/AddProjectDialog'
import { focusedProject } from '@/features/projects/chosen'
import { toggleSplit } from '@/features/review/changes/store'
import { forTask } from '@/features/review/commands'
import { isOnGitHub } from '@/features/review/github/status'
import { offer } from '@/features/tasks/menu'
import { hasBranch } from '@/features/tasks/upstream/task-actions'
import { always, given, inApp, taskThat } from '@/shell/commands/resolvers'
import { runCommand } from '@/shell/commands/run'
import type { Feature, Resolver } from '@/shell/feature'
import { useWorkspace } from '@/shell/store'
import { desktop } from '@/ui/desktop'
import { openDialog } from '@/ui/overlays'
import { NewTaskDialog } from './new-task/NewTaskDialog'
import type { Opening } from './new-task/TaskForm'
import { restoreDraft, shareChosenProject, updateDraft } from './new-task/draft'
import { finishStarts } from './new-task/starts'
import { Race } from './races/Race'
import { RaceBanner } from './races/RaceBanner'
import { isRacing, showRace } from './races/entrants'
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
    'github.start': newTask('issue', ({ id }) => isOnGitHub(id)),
    'race.new': newTask('race', ({ isGit }) => isGit),
    'race.compare': forTask(compareRace, isRacing),
    'review.split': () => (useWorkspace.getState().view === 'race' ? toggleSplit : undefined),
  },
  menus: {
    task: [
      { order: 14, entries: offer('Compare Race', isRacing, compareRace) },
      { order: 21, entries: offer('New Task on This One…', hasBranch, newTaskOn) },
    ],
  },
  slots: { welcome: [{ order: 10, Part: Welcome }], taskBanners: [{ order: 40, Part: RaceBanner }] },
  restore: () => restoreDraft('window').then(() => finishStarts('window')),
  start: shareChosenProject,
} satisfies Feature
