import { ChevronDown, ChevronRight, Ellipsis, Plus } from 'lucide-react'
import type { ReactElement } from 'react'
import { shortPath, whatNeedsYou } from '@/engine/selectors'
import { useEngine } from '@/engine/store'
import { projectMenu } from '@/features/projects/actions'
import { UpstreamMark } from '@/features/projects/upstream/UpstreamMark'
import { updateDraft } from '@/features/start/new-task/draft'
import { runCommand } from '@/shell/commands/run'
import { useWorkspace } from '@/shell/store'
import { IconButton } from '@/ui/Button'
import { ContextMenu, DropdownMenu } from '@/ui/Menu'
import { StateIcon } from '@/ui/StateIcon'
import { collapsedOf, toggleCollapsed } from './store'

export function ProjectRow({ id, taskCount }: { id: string; taskCount: number }): ReactElement | null {
  const project = useEngine((state) => state.projects[id])
  const isCollapsed = useWorkspace(collapsedOf).includes(id)
  const hidesWaiting = useEngine(
    (state) => isCollapsed && whatNeedsYou(state).tasks.some(({ projectId }) => projectId === id),
  )
  if (!project) return null

  function newTask(): void {
    updateDraft({ projectId: id })
    runCommand('task.new')
  }

  return (
    <ContextMenu entries={() => projectMenu(project)}>
      <div className="flex h-7 items-center pr-0.5">
        <button
          type="button"
          aria-expanded={!isCollapsed}
          title={shortPath(project.path, project.host)}
          className="flex h-full min-w-0 flex-1 items-center gap-2 rounded-md px-2 text-xs font-medium text-faint hover:text-ink"
          onClick={() => toggleCollapsed(id)}
        >
          {isCollapsed ? <ChevronRight /> : <ChevronDown />}
          <span className="truncate text-soft">{project.name}</span>
          {project.isDemo && <span className="rounded bg-accent/10 px-1.5 text-accent">Demo</span>}
          {project.missing && <span className="text-bad">Missing</span>}
          {isCollapsed && <span className="font-normal">{taskCount}</span>}
          {hidesWaiting && <StateIcon look="waiting" />}
        </button>
        <UpstreamMark project={project} />
        <DropdownMenu entries={() => projectMenu(project)}>
          <IconButton label={`Options for ${project.name}`}>
            <Ellipsis />
          </IconButton>
        </DropdownMenu>
        <IconButton label={`New task in ${project.name}`} onClick={newTask}>
          <Plus />
        </IconButton>
      </div>
    </ContextMenu>
  )
}
