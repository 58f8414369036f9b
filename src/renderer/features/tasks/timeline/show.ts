import { showWorkspace } from '@/shell/navigation'
import { showPanel } from '@/shell/panels/store'

export function showWithTimeline(taskId: string): void {
  showWorkspace(taskId)
  showPanel('timeline')
}
