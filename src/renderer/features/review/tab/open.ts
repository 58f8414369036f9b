import type { Task } from '@shared/model'
import type { Scope } from '@shared/review'
import { openTab } from '@/shell/navigation'
import { hidePanel } from '@/shell/panels/store'

declare module '@/shell/feature' {
  interface TabKinds {
    diff: { taskId: string; path: string; scope: Scope }
  }
}

/** A file has one diff tab, which takes on the scope that it was last opened in. */
export function openDiffTab({ id: taskId }: Task, path: string, scope: Scope): void {
  // A phone has room for the panes or the review.
  if (document.documentElement.hasAttribute('data-phone')) hidePanel()
  openTab(taskId, { kind: 'diff', id: `diff ${taskId} ${path}`, taskId, path, scope })
}
