import type { ReactElement } from 'react'
import { isUnstarted } from '@/engine/checkout'
import { onHost } from '@/engine/host-names'
import { useEngine } from '@/engine/store'
import { labelOf } from '@/engine/task-look'
import { showBeside } from '@/features/agents/sessions/navigation'
import { showWorkspace } from '@/shell/navigation'
import { PaletteDialog, PaletteGroup, matching } from '@/shell/palette/parts'
import type { Entry } from '@/shell/palette/parts'
import { useWorkspace } from '@/shell/store'
import { StateIcon } from '@/ui/StateIcon'

const TASKS_SHOWN = { atFirst: 6, whenSearching: 30 }

function useTaskEntries(open: (id: string) => void): Entry[] {
  const engine = useEngine()
  return Object.values(engine.tasks)
    .reverse()
    .sort((a, b) => Number(a.archived) - Number(b.archived))
    .map((task) => {
      const { id, title, branch, projectId } = task
      const { look, word } = labelOf(task)
      const project = onHost(engine.projects[projectId]?.name ?? '', task.host)
      return {
        id,
        label: title,
        keywords: `${project} ${branch ?? ''} ${task.archived ? 'archived restore' : ''}`,
        icon: <StateIcon look={look} />,
        aside: (
          <span className="ml-auto shrink-0 text-xs text-faint">
            {project} · {word}
          </span>
        ),
        run: () => open(id),
      }
    })
}

export function TaskGroup({ query }: { query: string }): ReactElement {
  const most = query ? TASKS_SHOWN.whenSearching : TASKS_SHOWN.atFirst
  return (
    <PaletteGroup heading="Tasks" entries={matching(useTaskEntries(showWorkspace), query).slice(0, most)} />
  )
}

export function NeighbourPalette(): ReactElement {
  const current = useWorkspace((state) => state.current)
  const tasks = useEngine((state) => state.tasks)
  const others = useTaskEntries(showBeside).filter(({ id }) => id !== current && !isUnstarted(tasks[id]))
  return (
    <PaletteDialog placeholder="Show which task beside this one?">
      {(query) => (
        <PaletteGroup heading="Tasks" entries={matching(others, query).slice(0, TASKS_SHOWN.whenSearching)} />
      )}
    </PaletteDialog>
  )
}
