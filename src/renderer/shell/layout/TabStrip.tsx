import { Columns2, Plus } from 'lucide-react'
import { useEffect, useRef } from 'react'
import type { ReactElement } from 'react'
import { IconButton } from '@/ui/Button'
import { DropdownMenu } from '@/ui/Menu'
import { runCommand } from '../commands/run'
import { activateTab } from '../navigation'
import { kindOf, menuEntries } from '../registry'
import { TabPlace, dropOn } from './TabFrame'
import type { Group } from './layout'

export function TabStrip({ group, isFocused }: { group: Group; isFocused: boolean }): ReactElement {
  const tabs = useRef<HTMLDivElement>(null)
  useEffect(() => {
    const strip = tabs.current
    if (!strip) return undefined
    // Also called at once. A tab that is wider than the strip shows its start.
    const sizes = new ResizeObserver(() => {
      const tab = strip.querySelector('[data-tab][aria-current=true]')?.parentElement
      if (!tab) return
      const least = tab.offsetLeft + tab.offsetWidth - strip.clientWidth
      strip.scrollLeft = Math.min(tab.offsetLeft, Math.max(least, strip.scrollLeft))
    })
    sizes.observe(strip)
    return () => sizes.disconnect()
  }, [group.active, group.tabs.length])

  return (
    <div className="@container flex h-8.5 shrink-0 bg-panel phone:h-11" onDrop={dropOn(group)}>
      <div ref={tabs} className="relative flex min-w-0 [scrollbar-width:none] overflow-x-auto">
        <TabPlace value={{ group, isFocused }}>
          {group.tabs.map((tab) => {
            const kind = kindOf(tab)
            return kind && <kind.Tab key={tab.id} tab={tab} />
          })}
        </TabPlace>
      </div>
      <div className="flex flex-1 items-center justify-between border-b px-1.5 @max-[9rem]:hidden">
        <DropdownMenu entries={() => menuEntries('newTab', { groupId: group.id, activeId: group.active })}>
          <IconButton label="New session">
            <Plus />
          </IconButton>
        </DropdownMenu>
        <IconButton
          label="Split right"
          className="@max-[14rem]:hidden phone:hidden"
          command="session.splitRight"
          onClick={() => {
            activateTab(group.active)
            runCommand('session.splitRight')
          }}
        >
          <Columns2 />
        </IconButton>
      </div>
    </div>
  )
}
