import type { Task } from '@shared/model'
import { without } from '@/engine/store'
import { activeTask } from '@/features/tasks/commands'
import { always, given, inApp } from '@/shell/commands/resolvers'
import type { Feature } from '@/shell/feature'
import { showView } from '@/shell/navigation'
import { useWorkspace } from '@/shell/store'
import { openViewInWindow, openWindow, openWorkspaceInWindow } from '@/shell/windows/open-window'
import { desktop, isBrowser } from '@/ui/desktop'
import { shareGrid } from './shared-grid'

/** It leaves this window, so that its terminals have one size and its links one place to go. */
async function moveTask({ id }: Task): Promise<void> {
  await openWorkspaceInWindow(id)
  const { view, current } = useWorkspace.getState()
  if (current === id) useWorkspace.setState({ current: undefined, view: view === 'task' ? 'board' : view })
  // Its previews would run on here. A window gives the tabs back when it closes, which a browser's tab cannot.
  if (!isBrowser) useWorkspace.setState(({ layouts }) => ({ layouts: without(layouts, id) }))
}

async function moveView(view: 'board' | 'grid'): Promise<void> {
  await openViewInWindow(view)
  if (useWorkspace.getState().view === view) showView('task')
}

export const windows = {
  commands: {
    'window.new': always(() => openWindow('board')),
    'window.task': given(activeTask, moveTask),
    'window.board': always(() => moveView('board')),
    'window.grid': always(() => moveView('grid')),
    'window.next': inApp(() => desktop.showNextWindow()),
    'window.close': inApp(() => desktop.closeWindow()),
  },
  menus: {
    task: [
      {
        order: 31,
        entries: (task) => [
          {
            label: isBrowser ? 'Open in Its Own Browser Tab' : 'Open in Its Own Window',
            run: () => moveTask(task),
          },
        ],
      },
    ],
  },
  start: shareGrid,
} satisfies Feature
