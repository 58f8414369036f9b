import { Ellipsis, GitBranch } from 'lucide-react'
import type { ReactElement } from 'react'
import { TitleBar } from '../app/TitleBar'
import { useIsPhone } from '../browser/phone'
import { asChats, useReadyLaunchers } from '../engine/launchers'
import { shortPath } from '../engine/selectors'
import { LOCAL, useEngine } from '../engine/store'
import { PullMark } from '../github/PullMark'
import { HostLabel } from '../hosts/HostLabel'
import { LostBar } from '../hosts/LostBar'
import { isLanding } from '../landing/describe'
import { ProcessesPanel } from '../processes/ProcessesPanel'
import { TaskTools } from '../processes/TaskTools'
import { BesideReview } from '../review/BesideReview'
import { ReviewTools } from '../review/ReviewTools'
import { ChangeSize } from '../tasks/ChangeSize'
import { TaskBanners } from '../tasks/TaskBanners'
import { restoreTask, taskMenu } from '../tasks/actions'
import { hasCheckout, isBeingMade } from '../tasks/checkout'
import { TimelineButton } from '../timeline/TimelineButton'
import { TimelinePanel } from '../timeline/TimelinePanel'
import { Button, IconButton } from '../ui/Button'
import { Empty } from '../ui/Empty'
import { DropdownMenu } from '../ui/Menu'
import { attempt } from '../ui/overlays'
import { BaseMark } from '../upstream/BaseMark'
import { Panes } from './Panes'
import { startSession } from './sessions'
import { useAreProcessesShown, useIsTimelineShown } from './side-panels'
import { currentLayout, useWorkspace } from './store'

function Content({ id }: { id: string }): ReactElement {
  const task = useEngine((state) => state.tasks[id])
  const root = useWorkspace((state) => currentLayout(state).root)
  const launchers = useReadyLaunchers(id)
  if (task?.archived) {
    return (
      <Empty title="This task is archived" text="Its work is saved and its branch is kept.">
        <Button disabled={task.operation !== undefined} onClick={() => attempt(() => restoreTask(task))}>
          Restore
        </Button>
      </Empty>
    )
  }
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

export function Workspace({ id }: { id: string }): ReactElement {
  const task = useEngine((state) => state.tasks[id])
  const project = useEngine((state) => state.projects[task?.projectId ?? ''])
  const showsProcesses = useAreProcessesShown()
  const folder = useEngine((state) => state.sessions[id]?.cwd ?? '')
  const host = useEngine((state) => (task ?? state.sessions[id])?.host ?? LOCAL)
  const isPhone = useIsPhone()
  const showsTimeline = useIsTimelineShown()
  const hasFiles = task !== undefined && !task.archived && !isBeingMade(task)
  const reviewed = task && hasCheckout(task) ? task : undefined

  return (
    <>
      <TitleBar>
        <h1 className="min-w-0 truncate font-semibold">
          {project && <span className="font-normal text-faint phone:hidden">{project.name} / </span>}
          {task?.title ?? shortPath(folder, host)}
        </h1>
        <HostLabel host={host} />
        {task?.branch && (
          <span className="flex min-w-0 shrink-3 items-center gap-1 text-xs text-faint max-md:hidden">
            <GitBranch />
            <span className="truncate font-mono">{task.branch}</span>
          </span>
        )}
        {task && <BaseMark task={task} />}
        <ChangeSize changes={task?.changes} />
        {task && <PullMark task={task} />}
        <span className="flex-1" />
        {reviewed && !isPhone && <ReviewTools task={reviewed} />}
        {hasFiles && !isPhone && <TaskTools task={task} />}
        {task && !isPhone && <TimelineButton />}
        <DropdownMenu entries={() => taskMenu(id)}>
          <IconButton label="Task options">
            <Ellipsis />
          </IconButton>
        </DropdownMenu>
      </TitleBar>
      {task && project && !task.archived && !task.isStale && <TaskBanners task={task} project={project} />}
      <div className="relative flex min-h-0 flex-1">
        <BesideReview task={reviewed}>
          <Content id={id} />
        </BesideReview>
        {showsProcesses && hasFiles && <ProcessesPanel task={task} />}
        {showsTimeline && task && <TimelinePanel task={task} />}
      </div>
    </>
  )
}
