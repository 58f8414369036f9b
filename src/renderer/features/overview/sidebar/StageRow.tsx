import { ChevronDown, ChevronRight } from 'lucide-react'
import type { ReactElement } from 'react'
import { STAGE_LABELS } from '@/engine/task-look'
import { useWorkspace } from '@/shell/store'
import { collapsedOf, toggleCollapsed } from './store'

export function StageRow({
  stage,
  taskCount,
}: {
  stage: keyof typeof STAGE_LABELS
  taskCount: number
}): ReactElement {
  const isCollapsed = useWorkspace(collapsedOf).includes(stage)
  return (
    <button
      type="button"
      aria-expanded={!isCollapsed}
      className="flex h-7 items-center gap-2 rounded-md px-2 text-xs text-faint hover:text-ink"
      onClick={() => toggleCollapsed(stage)}
    >
      {isCollapsed ? <ChevronRight /> : <ChevronDown />}
      <span className="font-medium text-soft">{STAGE_LABELS[stage].word}</span>
      <span className="tabular-nums">{taskCount}</span>
    </button>
  )
}
