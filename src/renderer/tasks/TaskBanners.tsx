import { clsx } from 'clsx'
import type { ReactElement, ReactNode } from 'react'
import type { Project, Task } from '@shared/model'
import { formatBytes } from '@shared/text'
import { engineOf } from '../engine/connection'
import { sessionsIn, shortPath } from '../engine/selectors'
import { useEngine } from '../engine/store'
import type { Held } from '../engine/store'
import { locateProject, removeProject } from '../projects/actions'
import { toggleProcesses, useAreProcessesShown } from '../sidebar/visibility'
import { StateIcon } from '../state/StateIcon'
import type { Look } from '../state/describe'
import { Button } from '../ui/Button'
import { attempt } from '../ui/overlays'
import { focusSession } from '../workspace/actions'
import { currentLayout, useWorkspace } from '../workspace/store'
import { deleteTask, locateTask, runSetup } from './actions'

interface Props {
  task: Held<Task>
  project: Held<Project>
}

function Banner({
  look,
  actions,
  children,
}: {
  look: Look
  actions: Record<string, (() => unknown) | undefined>
  children: ReactNode
}): ReactElement {
  return (
    <div
      role="status"
      className={clsx(
        'flex min-h-10 shrink-0 items-center gap-2 border-b py-1.5 pr-3 pl-3.5',
        { failed: 'bg-bad/6', waiting: 'bg-warn/6' }[look as string] ?? 'bg-panel',
      )}
    >
      <StateIcon look={look} />
      <p className="min-w-0 flex-1 wrap-anywhere select-text">{children}</p>
      {Object.entries(actions).map(
        ([label, run]) =>
          run && (
            <Button key={label} className="h-6.5" onClick={() => attempt(run)}>
              {label}
            </Button>
          ),
      )}
    </div>
  )
}

function MissingBanner({ task, project }: Props): ReactElement {
  if (project.missing) {
    return (
      <Banner
        look="failed"
        actions={{ 'Locate…': () => locateProject(project), 'Remove project…': () => removeProject(project) }}
      >
        The project’s folder is missing: {shortPath(project.path)}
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
      The worktree is missing: {shortPath(task.path)}
    </Banner>
  )
}

function SetupBanner({ task }: Pick<Props, 'task'>): ReactElement | null {
  const { state, problem, sessionId = '' } = task.setup ?? {}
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
  if (state === 'failed')
    return (
      <Banner look="failed" actions={{ ...output, Retry: start, Skip: skip }}>
        The set-up failed. {problem}
      </Banner>
    )
  if (state === 'copying')
    return (
      <Banner look="busy" actions={{}}>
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

/** What stands between a task and its work, with the ways out. */
export function TaskBanners({ task, project }: Props): ReactElement {
  const dismiss = (): Promise<unknown> =>
    engineOf(task).call('tasks.update', { id: task.id, dismissWarnings: true })
  return (
    <>
      {task.missing ? <MissingBanner task={task} project={project} /> : <SetupBanner task={task} />}
      <MemoryBanner task={task} />
      {task.warnings.length > 0 && (
        <Banner look="waiting" actions={{ Dismiss: dismiss }}>
          {task.warnings.join(' ')}
        </Banner>
      )}
    </>
  )
}
