import { ChevronsDownUp, X } from 'lucide-react'
import { Tabs } from 'radix-ui'
import { Suspense, lazy } from 'react'
import type { ReactElement } from 'react'
import type { Task } from '@shared/model'
import type { Held } from '@/engine/store'
import { PANEL_WIDTH } from '@/shell/panels/store'
import { IconButton } from '@/ui/Button'
import { changePaths, useFilesView } from '../store'
import type { PanelMode } from '../store'
import { FILES_ID, hideFiles, leavePanel } from './show'

const Tree = lazy(() => import('./Tree'))
const Search = lazy(() => import('./Search'))

const MODES: Record<PanelMode, string> = { tree: 'Files', search: 'Search' }

export function FilesPanel({ task }: { task: Held<Task> }): ReactElement {
  const mode = useFilesView((view) => view.mode)
  return (
    <Tabs.Root
      asChild
      value={mode}
      onValueChange={(next) => useFilesView.setState({ mode: next as PanelMode })}
    >
      <aside
        id={FILES_ID}
        aria-label="Files"
        className="flex shrink-0 flex-col border-l bg-panel phone:absolute phone:inset-0 phone:z-20 phone:w-auto! phone:border-l-0"
        style={{ width: PANEL_WIDTH }}
        onKeyDown={({ key, defaultPrevented }) => key === 'Escape' && !defaultPrevented && leavePanel()}
      >
        <div className="flex h-8.5 shrink-0 items-center gap-1 border-b pr-2 phone:h-11">
          <Tabs.List aria-label="Files" className="mr-auto flex h-full">
            {Object.entries(MODES).map(([value, name]) => (
              <Tabs.Trigger
                key={value}
                value={value}
                className="px-3 text-faint hover:text-ink data-[state=active]:text-ink data-[state=active]:shadow-[inset_0_-2px_var(--color-accent)]"
              >
                {name}
              </Tabs.Trigger>
            ))}
          </Tabs.List>
          {mode === 'tree' && (
            <IconButton
              label="Close all folders"
              onClick={() => changePaths('openFolders', task.id, () => [])}
            >
              <ChevronsDownUp />
            </IconButton>
          )}
          <IconButton label="Hide files" command="file.tree" onClick={hideFiles}>
            <X />
          </IconButton>
        </div>
        <Tabs.Content value={mode} tabIndex={-1} className="flex min-h-0 flex-1 flex-col outline-none">
          <Suspense>{mode === 'tree' ? <Tree task={task} /> : <Search task={task} />}</Suspense>
        </Tabs.Content>
      </aside>
    </Tabs.Root>
  )
}
