import { Ellipsis, GitBranch } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Project, Task } from '@shared/model'
import { isBeingMade, isUnstarted, isWaiting } from '@/engine/checkout'
import { asChats, useReadyLaunchers } from '@/engine/launchers'
import { shortPath } from '@/engine/selectors'
import { LOCAL, useEngine } from '@/engine/store'
import type { Held } from '@/engine/store'
import { isLanding } from '@/engine/task-look'
import { startSession } from '@/features/agents/sessions/actions'
import { HostLabel } from '@/features/hosts/HostLabel'
import { LostBar } from '@/features/hosts/LostBar'
import { Slot } from '@/shell/Slot'
import { TitleBar } from '@/shell/TitleBar'
import { runCommand } from '@/shell/commands/run'
import { Panes } from '@/shell/layout/Panes'
import { BesidePanel } from '@/shell/panels/BesidePanel'
import { currentLayout, useWorkspace } from '@/shell/store'
import { Button, IconButton } from '@/ui/Button'
import { ChangeSize } from '@/ui/ChangeSize'
import { Empty } from '@/ui/Empty'
import { DropdownMenu } from '@/ui/Menu'
import { useShortcut } from '@/ui/Shortcut'
import { attempt } from '@/ui/overlays'
import { useIsPhone } from '@/ui/phone'
import { SandboxMark } from './SandboxMark'
import { restoreTask } from './actions'
import { taskMenu } from './menu'
import { BaseMark } from './upstream/BaseMark'

declare module '@/shell/feature' {
  interface Slots {
    /** In the title bar: after the task's name, and at its far end. */
    taskMarks: { task: Held<Task> }
    taskTools: { task: Held<Task> }
    taskBanners: { task: Held<Task>; project: Held<Project> }
    /** In place of the panes of a task that waits in the backlog. */
    waitingTask: { task: Held<Task>; project: Held<Project> }
  }
}

function Content({ id }: { id: string }): ReactElement {
  const task = useEngine((state) => state.tasks[id])
  const project = useEngine((state) => state.projects[task?.projectId ?? ''])
  const root = useWorkspace((state) => currentLayout(state).root)
  const launchers = useReadyLaunchers(id)
  if (task?.archived) {
    return (
      <Empty
        title="This task is archived"
        text={
          isUnstarted(task)
            ? 'It never started. Restore puts it back in the backlog.'
            : 'Its work is saved and its branch is kept.'
        }
      >
        <Button disabled={task.operation !== undefined} onClick={() => attempt(() => restoreTask(task))}>
          Restore
        </Button>
      </Empty>
    )
  }
  if (task && project && isWaiting(task) && !task.isStale)
    return <Slot name="waitingTask" task={task} project={project} />
  if (root) return <Panes pane={root} />
  if (task?.isStale) return <LostBar host={task.host} consequence="This task is out of date." />
  if (task?.missing)
    return <Empty title="Its files cannot be found" text="They were moved or deleted outside Muster." />
  if (task && isBeingMade(task) && task.stage === 'needs-you')
    return (
      <Empty
        title="This task has not started"
        text="Its prompt is kept, and goes to the agent once it does."
      />
    )
  if (task?.stage === 'working' && !isLanding(task) && task.checked?.state !== 'running')
    return (
      // A quick start shows nothing in between.
      <div className="h-full transition-[visibility] delay-200 starting:invisible">
        <Empty
          title="Getting ready"
          text={
            <>
              {task.reason}
              <br />
              It goes on by itself, so you need not wait here.
            </>
          }
        />
      </div>
    )
  return (
    <Empty
      title="Nothing is running in this task"
      text="Its files are as they were left. Start an agent or a shell to carry on."
    >
      {[...launchers, ...asChats(launchers)].map(({ id: key, name, params }) => (
        <Button key={key} onClick={() => attempt(() => startSession(id, params))}>
          {name}
        </Button>
      ))}
    </Empty>
  )
}

/** It gets only the room that is left, and wraps out of sight where that would be a stub. */
function Branch({ name }: { name: string }): ReactElement {
  return (
    <span className="flex h-5 max-w-fit min-w-0 grow-1000 basis-0 flex-wrap overflow-hidden before:h-5 max-md:hidden">
      <span title={name} className="flex h-5 min-w-20 flex-1 items-center gap-1 text-xs text-faint">
        <GitBranch />
        <span className="truncate font-mono">{name}</span>
      </span>
    </span>
  )
}

function Workspace({ id }: { id: string }): ReactElement {
  const task = useEngine((state) => state.tasks[id])
  const project = useEngine((state) => state.projects[task?.projectId ?? ''])
  const folder = useEngine((state) => state.sessions[id]?.cwd ?? '')
  const host = useEngine((state) => (task ?? state.sessions[id])?.host ?? LOCAL)
  const isPhone = useIsPhone()

  return (
    <>
      <TitleBar>
        <h1 className="min-w-0 truncate font-semibold">
          {project && (
            <span className="font-normal text-faint @max-2xl:hidden phone:hidden">{project.name} / </span>
          )}
          {task?.title ?? shortPath(folder, host)}
        </h1>
        <HostLabel host={host} />
        {task?.branch && <Branch name={task.branch} />}
        {task && <BaseMark task={task} />}
        {task && <SandboxMark task={task} />}
        <ChangeSize changes={task?.changes} />
        {task && <Slot name="taskMarks" task={task} />}
        <span className="flex-1" />
        {task && !isPhone && <Slot name="taskTools" task={task} />}
        <DropdownMenu entries={() => taskMenu(id)}>
          <IconButton label="Task options">
            <Ellipsis />
          </IconButton>
        </DropdownMenu>
      </TitleBar>
      {task && project && !task.archived && !task.isStale && (
        <Slot name="taskBanners" task={task} project={project} />
      )}
      <BesidePanel task={task}>
        <Content id={id} />
      </BesidePanel>
    </>
  )
}

function NoTask(): ReactElement {
  const shortcut = useShortcut('task.new')
  return (
    <>
      <TitleBar />
      <Empty
        title="Start a task"
        text={`${shortcut ? `Press ${shortcut}` : 'Choose New task'}, say what you want done, and press Enter. The agent gets a worktree and a branch of its own.`}
      >
        <Button look="primary" onClick={() => runCommand('task.new')}>
          New task
        </Button>
      </Empty>
    </>
  )
}

export function TaskPage(): ReactElement {
  const current = useWorkspace((state) => state.current)
  return current ? <Workspace key={current} id={current} /> : <NoTask />
}
