import type { ReactElement } from 'react'
import { partsOfWarning } from '@shared/errors'
import type { Project, Task } from '@shared/model'
import { formatBytes } from '@shared/text'
import { engineOf } from '@/engine/connection'
import { sessionsIn, shortPath } from '@/engine/selectors'
import { useEngine } from '@/engine/store'
import type { Held } from '@/engine/store'
import { locateProject, removeProject } from '@/features/projects/actions'
import { canBeSetUp } from '@/features/projects/existing-tasks'
import { activateTab } from '@/shell/navigation'
import { showPanel, useIsPanelShown } from '@/shell/panels/store'
import { currentLayout, useWorkspace } from '@/shell/store'
import { Banner } from '@/ui/Banner'
import { Output } from '@/ui/Output'
import { OfferBanner } from './OfferBanner'
import { deleteTask, locateTask, runSetup } from './actions'

interface Props {
  task: Held<Task>
  project: Held<Project>
}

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

/** Leads to the set-up's terminal, unless that is in view or gone. */
export function useSetupOutput({ setup }: Task): Record<string, (() => void) | undefined> {
  const sessionId = setup?.sessionId ?? ''
  const hasOutput = useEngine(({ sessions }) => sessionId in sessions)
  const isInView = useWorkspace((workspace) => currentLayout(workspace).focused === sessionId)
  return { 'Show output': hasOutput && !isInView ? () => activateTab(sessionId) : undefined }
}

function SetupBanner({ task }: Pick<Props, 'task'>): ReactElement | null {
  const state = task.setup?.state
  const output = useSetupOutput(task)
  const start = (): Promise<void> => runSetup(task)
  const skip = (): Promise<unknown> => engineOf(task).call('tasks.setup', { id: task.id, skip: true })

  if (state === 'untrusted') {
    return (
      <Banner look="waiting" actions={{ 'Review…': start, Skip: skip }}>
        The project’s muster.json is not trusted, so this task has not been set up.
      </Banner>
    )
  }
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

export function MemoryBanner({ task }: Pick<Props, 'task'>): ReactElement | null {
  const session = useEngine((state) =>
    sessionsIn(state, task.id).find(({ memoryOverLimit }) => memoryOverLimit),
  )
  const isPanelShown = useIsPanelShown('processes')
  if (!session?.memoryOverLimit) return null
  return (
    <Banner
      look="waiting"
      actions={{ 'Show processes': isPanelShown ? undefined : () => showPanel('processes') }}
    >
      {session.name} is using {formatBytes(session.memoryOverLimit)} of memory, more than the limit in your
      settings.
    </Banner>
  )
}

export function WarningsBanner({ task }: Pick<Props, 'task'>): ReactElement | null {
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

/** What stands between a task and its first work, with the ways out. */
export function ReadinessBanners({ task, project }: Props): ReactElement {
  return (
    <>
      {task.missing ? <MissingBanner task={task} project={project} /> : <SetupBanner task={task} />}
      {!task.setup && canBeSetUp(task) && <OfferBanner project={project} />}
    </>
  )
}
