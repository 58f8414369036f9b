import { Folder, GitBranch } from 'lucide-react'
import type { ReactElement } from 'react'
import { TitleBar } from '../app/TitleBar'
import { desktop } from '../desktop'
import { shortPath, useProviders } from '../engine/selectors'
import { useEngine } from '../engine/store'
import { Button, IconButton } from '../ui/Button'
import { Empty } from '../ui/Empty'
import { Notice } from '../ui/Notice'
import { attempt } from '../ui/overlays'
import { Panes } from './Panes'
import { startSession } from './actions'
import { currentLayout, useWorkspace } from './store'

function NoSessions({ workspace }: { workspace: string }): ReactElement {
  const providers = useProviders().filter(({ installed, kind }) => installed && kind !== 'custom')
  return (
    <Empty
      title="Nothing is running in this task"
      text="Its files are as they were left. Start an agent or a shell to carry on."
    >
      {providers.map(({ id, name }) => (
        <Button key={id} onClick={() => attempt(() => startSession(workspace, { provider: id }))}>
          {name}
        </Button>
      ))}
    </Empty>
  )
}

export function Workspace({ id }: { id: string }): ReactElement {
  const task = useEngine((state) => state.tasks[id])
  const project = useEngine((state) => state.projects[task?.projectId ?? ''])
  const path = useEngine((state) => task?.path ?? state.sessions[id]?.cwd ?? '')
  const root = useWorkspace((state) => currentLayout(state).root)

  return (
    <>
      <TitleBar>
        <h1 className="min-w-0 truncate font-semibold">
          {project && <span className="font-normal text-faint">{project.name} / </span>}
          {task?.title ?? shortPath(path)}
        </h1>
        {task?.branch && (
          <span className="flex min-w-0 shrink-3 items-center gap-1 text-xs text-faint">
            <GitBranch />
            <span className="truncate font-mono">{task.branch}</span>
          </span>
        )}
        <IconButton
          label="Show folder"
          hint={shortPath(path)}
          className="ml-auto"
          onClick={() => attempt(() => desktop.showInFolder(path))}
        >
          <Folder />
        </IconButton>
      </TitleBar>
      {task?.warnings.map((warning) => (
        <Notice key={warning} kind="warning" className="rounded-none border-b">
          {warning}
        </Notice>
      ))}
      <div className="min-h-0 flex-1">{root ? <Panes pane={root} /> : <NoSessions workspace={id} />}</div>
    </>
  )
}
