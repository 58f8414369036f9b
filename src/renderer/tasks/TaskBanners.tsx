import type { ReactElement } from 'react'
import { partsOfWarning } from '@shared/errors'
import type { Project, Task } from '@shared/model'
import { formatBytes } from '@shared/text'
import { ConflictBanner } from '../conflicts/ConflictBanner'
import { engineOf } from '../engine/connection'
import { sessionsIn, shortPath } from '../engine/selectors'
import { useEngine } from '../engine/store'
import type { Held } from '../engine/store'
import { CannotLandBanner } from '../landing/CannotLandBanner'
import { LandingBanner } from '../landing/LandingBanner'
import { Output } from '../ui/Output'
import { NEEDS, taskRemedies } from '../needs-you/remedies'
import { locateProject, removeProject } from '../projects/actions'
import { canBeSetUp } from '../projects/existing-tasks'
import { RaceBanner } from '../races/RaceBanner'
import { focusSession } from '../workspace/actions'
import { toggleProcesses, useAreProcessesShown } from '../workspace/side-panels'
import { currentLayout, useWorkspace } from '../workspace/store'
import { Banner } from './Banner'
import { OfferBanner } from './OfferBanner'
import { deleteTask, locateTask, runSetup } from './actions'

interface Props {
  task: Held<Task>
  project: Held<Project>
}

const actionsOf = (task: Held<Task>): Record<string, () => unknown> =>
  Object.fromEntries(taskRemedies(task).map(({ label, run }) => [label, run]))

function MissingBanner({ task, project }: Props): ReactElement {
  if (project.missing) {
    return (
      <Banner
        look="failed"
        actions={{ 'Locate…': () => locateProject(project), 'Remove project…': () => removeProject(project) }}
      >
        The project’s folder is missing: {shortPath(project.path, project.host)}
      </Banner>
    )
  }
  const recreate = (): Promise<unknown> => engineOf(task).call('tasks.repair', { id: task.id })
  return (
    <Banner
      look="failed"
      actions={{
        'Locate…': () => locateTask(task),
        'Check out again': recreate,
        'Delete…': () => deleteTask(task),
      }}
    >
      The worktree is missing: {shortPath(task.path, task.host)}
    </Banner>
  )
}

function SetupBanner({ task }: Pick<Props, 'task'>): ReactElement | null {
  const { state, sessionId = '' } = task.setup ?? {}
  const hasOutput = useEngine(({ sessions }) => sessionId in sessions)
  const isInView = useWorkspace((workspace) => currentLayout(workspace).focused === sessionId)
  const start = (): Promise<void> => runSetup(task)
  const skip = (): Promise<unknown> => engineOf(task).call('tasks.setup', { id: task.id, skip: true })
  const output = { 'Show output': hasOutput && !isInView ? () => focusSession(sessionId) : undefined }

  if (state === 'untrusted') {
    return (
      <Banner look="waiting" actions={{ 'Review…': start, Skip: skip }}>
        The project’s muster.json is not trusted, so this task has not been set up.
      </Banner>
    )
  }
  if (task.need === 'failed-setup')
    return (
      <Banner look="failed" actions={{ ...output, ...actionsOf(task) }}>
        {task.reason}
      </Banner>
    )
  if (task.stage !== 'working') return null
  if (state === 'copying')
    return (
      <Banner look="busy" actions={{ Skip: skip }}>
        Copying files from the project…
      </Banner>
    )
  if (state === 'running')
    return (
      <Banner look="busy" actions={{ ...output, Skip: skip }}>
        Setting up. The agent starts when this is done.
      </Banner>
    )
  return null
}

/** For the needs that neither a pane nor another banner shows. */
function NeedBanner({ task }: Pick<Props, 'task'>): ReactElement | null {
  const { need, reason } = task
  if (need !== 'failed-start' && need !== 'failed-check' && need !== 'paused') return null
  const output = need === 'failed-check' ? task.checked?.output : task.output
  return (
    <Banner
      look={NEEDS[need].look}
      actions={actionsOf(task)}
      details={output && <Output text={output} className="max-h-30 bg-canvas" />}
    >
      {reason}
    </Banner>
  )
}

function MemoryBanner({ task }: Pick<Props, 'task'>): ReactElement | null {
  const session = useEngine((state) =>
    sessionsIn(state, task.id).find(({ memoryOverLimit }) => memoryOverLimit),
  )
  const isPanelShown = useAreProcessesShown()
  if (!session?.memoryOverLimit) return null
  return (
    <Banner look="waiting" actions={{ 'Show processes': isPanelShown ? undefined : toggleProcesses }}>
      {session.name} is using {formatBytes(session.memoryOverLimit)} of memory, more than the limit in your
      settings.
    </Banner>
  )
}

function WarningsBanner({ task }: Pick<Props, 'task'>): ReactElement | null {
  const warnings = task.warnings.map(partsOfWarning)
  const printed = warnings.flatMap(({ output }) => output || []).join('\n\n')
  const dismiss = (): Promise<unknown> =>
    engineOf(task).call('tasks.update', { id: task.id, dismissWarnings: true })
  if (warnings.length === 0) return null
  return (
    <Banner
      look="waiting"
      actions={{ Dismiss: dismiss }}
      details={printed && <Output text={printed} className="max-h-30 bg-canvas" />}
    >
      {warnings.map(({ sentence }) => sentence).join(' ')}
    </Banner>
  )
}

/** What stands between a task and its work, with the ways out. */
export function TaskBanners({ task, project }: Props): ReactElement {
  return (
    <>
      {task.missing ? <MissingBanner task={task} project={project} /> : <SetupBanner task={task} />}
      {!task.setup && canBeSetUp(task) && <OfferBanner project={project} />}
      <NeedBanner task={task} />
      <MemoryBanner task={task} />
      <RaceBanner task={task} />
      <LandingBanner task={task} />
      <CannotLandBanner task={task} />
      <ConflictBanner task={task} />
      <WarningsBanner task={task} />
    </>
  )
}
