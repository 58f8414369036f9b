import { useState } from 'react'
import type { ReactElement } from 'react'
import { Group as Panels, Panel, Separator } from 'react-resizable-panels'
import { moveTab } from '../navigation'
import { kindOf } from '../registry'
import { changeLayout, currentLayout, useWorkspace } from '../store'
import { TabStrip } from './TabStrip'
import { endDrag, useDrag, zoneAt } from './drag'
import { focusTab, isGroup, resizeSplit } from './layout'
import type { Group, Pane, Zone } from './layout'

const ZONE_SHAPES: Record<Zone, string> = {
  center: 'inset-1',
  left: 'inset-1 right-1/2',
  right: 'inset-1 left-1/2',
  top: 'inset-1 bottom-1/2',
  bottom: 'inset-1 top-1/2',
}

function GroupView({ group }: { group: Group }): ReactElement {
  const isFocused = useWorkspace((state) => currentLayout(state).focused === group.active)
  const [zone, setZone] = useState<Zone>()
  const dragged = useDrag((state) => state.tab)
  const tab = group.tabs.find(({ id }) => id === group.active)
  const kind = tab && kindOf(tab)

  return (
    <div className="flex h-full min-w-0 flex-col">
      <TabStrip group={group} isFocused={isFocused} />
      <div
        className="relative min-h-0 flex-1"
        onFocus={() => changeLayout((layout) => focusTab(layout, group.active))}
        onDragOver={(event) => dragged && setZone(zoneAt(event))}
        onDragLeave={() => setZone(undefined)}
        onDrop={(event) => {
          setZone(undefined)
          endDrag()
          if (dragged) moveTab(dragged, { groupId: group.id, zone: zoneAt(event) })
        }}
      >
        {kind && <kind.Pane key={tab.id} tab={tab} isFocused={isFocused} />}
        {dragged && zone && (
          <div
            className={`pointer-events-none absolute z-20 rounded-md border border-accent bg-accent/12 ${ZONE_SHAPES[zone]}`}
          />
        )}
      </div>
    </div>
  )
}

export function Panes({ pane }: { pane: Pane }): ReactElement {
  if (isGroup(pane)) return <GroupView key={pane.id} group={pane} />
  const [firstId, secondId] = [`${pane.id}-first`, `${pane.id}-second`]
  return (
    <Panels
      key={pane.id}
      orientation={pane.direction}
      defaultLayout={{ [firstId]: pane.size, [secondId]: 100 - pane.size }}
      onLayoutChanged={({ [firstId]: size = pane.size }) =>
        size !== pane.size && changeLayout((layout) => resizeSplit(layout, pane.id, size))
      }
    >
      <Panel id={firstId} minSize={110}>
        <Panes pane={pane.first} />
      </Panel>
      <Separator
        aria-label="Resize panes"
        className={`bg-line-strong hover:bg-accent ${pane.direction === 'horizontal' ? 'w-px' : 'h-px'}`}
      />
      <Panel id={secondId} minSize={110}>
        <Panes pane={pane.second} />
      </Panel>
    </Panels>
  )
}
