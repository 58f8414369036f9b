import type { Task } from '@shared/model'
import { useEngine } from '@/engine/store'
import type { Held } from '@/engine/store'
import type { TabOf } from '@/shell/feature'
import { groupsOf, tabWith, tabsOf, updateTab } from '@/shell/layout/layout'
import type { Layout, Target } from '@/shell/layout/layout'
import { openTab } from '@/shell/navigation'
import { changeLayout, focusedTab, useWorkspace } from '@/shell/store'
import { isBrowser } from '@/ui/desktop'
import { randomId } from '@/ui/random-id'
import { addressOfPort, portOf } from './address'
import { openInBrowserTab } from './browser-tab'
import { listenersOf } from './listeners'
import { navigate } from './pages'

declare module '@/shell/feature' {
  interface TabKinds {
    /** Without an address, it waits for its task's first port. */
    preview: { taskId: string; url: string; isPhoneWidth?: boolean }
  }
}

export type PreviewTab = TabOf<'preview'>

const layoutOf = (taskId: string): Layout => useWorkspace.getState().layouts[taskId] ?? {}

export const previewsIn = (layout: Layout): PreviewTab[] =>
  tabsOf(layout).filter((tab) => tab.kind === 'preview')

export const taskOf = ({ taskId }: { taskId: string }): Held<Task> | undefined =>
  useEngine.getState().tasks[taskId]

function focusedPreview(): PreviewTab | undefined {
  const tab = focusedTab()
  return tab?.kind === 'preview' ? tab : undefined
}

/** The one that has the keyboard, or else one that is in view beside it. */
export function previewInView(): PreviewTab | undefined {
  const { view, current = '' } = useWorkspace.getState()
  const layout = view === 'task' ? layoutOf(current) : {}
  const inFront = groupsOf(layout.root).map(({ active }) => tabWith(layout, active))
  return focusedPreview() ?? inFront.find((tab) => tab?.kind === 'preview')
}

export function changePreview(id: string, changes: Partial<PreviewTab>): void {
  changeLayout((layout) => {
    const tab = tabWith(layout, id)
    return tab?.kind === 'preview' ? updateTab(layout, { ...tab, ...changes }) : layout
  })
}

export function goTo(id: string, url: string): void {
  void navigate(id, url)
  changePreview(id, { url })
}

/** Beside the agent, where there is not yet anything. */
function placeIn({ root, focused }: Layout): Target {
  const groups = groupsOf(root)
  const other = groups.findLast(({ active }) => active !== focused)
  return other ? { groupId: other.id, zone: 'center' } : { zone: groups.length > 0 ? 'right' : 'center' }
}

export function newPreview(taskId: string, url: string, target = placeIn(layoutOf(taskId))): void {
  openTab(taskId, { kind: 'preview', id: `preview-${randomId()}`, taskId, url }, target)
}

export async function openPort(task: Held<Task>, port: number): Promise<void> {
  if (isBrowser) return openInBrowserTab(task, port)
  const open = previewsIn(layoutOf(task.id)).find(({ url }) => portOf(url) === port)
  if (open) openTab(task.id, open)
  else newPreview(task.id, addressOfPort(port))
}

/** The preview that it has, or one of its first port. */
export async function openPreview(task: Held<Task>): Promise<void> {
  if (isBrowser) {
    const [first] = await listenersOf(task)
    if (!first) throw new Error('Nothing in this task is listening on a port. Start its server first.')
    return openInBrowserTab(task, first.port)
  }
  const [open] = previewsIn(layoutOf(task.id))
  if (open) openTab(task.id, open)
  else newPreview(task.id, '')
}
