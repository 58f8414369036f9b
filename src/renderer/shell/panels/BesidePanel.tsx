import type { ReactElement, ReactNode } from 'react'
import { Group, Panel, Separator } from 'react-resizable-panels'
import type { Task } from '@shared/model'
import type { Held } from '@/engine/store'
import { useIsPhone } from '@/ui/phone'
import { panelNamed } from '../registry'
import { useWorkspace } from '../store'
import { NARROWEST_RESIZABLE, useShownPanel } from './store'

/** A task's panes, with the panel that is shown beside them or in their place. */
export function BesidePanel({ task, children }: { task?: Held<Task>; children: ReactNode }): ReactElement {
  const shown = useShownPanel()
  const panel = shown && panelNamed(shown.name)
  const content = panel && task && <panel.Content key={shown.name} task={task} />
  const label = content && panel.resizeLabel
  const isPhone = useIsPhone()
  const isWide = (useWorkspace((state) => state.isPanelWide) || isPhone) && Boolean(label)
  return (
    <div className="relative flex min-h-0 flex-1">
      <Group className="min-w-0 flex-1">
        {!isWide && (
          <Panel id="panes" minSize={200}>
            {children}
          </Panel>
        )}
        {label && !isWide && <Separator aria-label={label} className="w-px bg-line-strong hover:bg-accent" />}
        {label && (
          <Panel
            id="side-panel"
            defaultSize={isWide ? undefined : shown.width}
            minSize={isPhone ? undefined : NARROWEST_RESIZABLE}
          >
            {content}
          </Panel>
        )}
      </Group>
      {!label && content}
    </div>
  )
}
