import { clsx } from 'clsx'
import { Bell, Ellipsis, Kanban, Search, SquarePen } from 'lucide-react'
import type { ComponentProps, ReactElement } from 'react'
import { useNeedsYouCount } from '@/engine/selectors'
import { useHistory } from '@/features/history/store'
import { commandEntry, runCommand } from '@/shell/commands/run'
import { showView } from '@/shell/navigation'
import { phoneView, useWorkspace } from '@/shell/store'
import { DropdownMenu } from '@/ui/Menu'
import type { MenuEntry } from '@/ui/Menu'
import { useIsKeyboardUp } from '@/ui/phone'

/** At its list, since a phone has no room for that beside a conversation. */
function showHistory(): void {
  useHistory.setState({ opened: undefined })
  showView('history')
}

const more = (): MenuEntry[] => [
  { label: 'History', run: showHistory },
  commandEntry('go.report'),
  commandEntry('go.schedules'),
  commandEntry('go.graph'),
  commandEntry('project.add'),
  commandEntry('app.settings'),
  'separator',
  commandEntry('app.stopEverything'),
]

function Item({ isCurrent, ...props }: ComponentProps<'button'> & { isCurrent?: boolean }): ReactElement {
  return (
    <button
      type="button"
      aria-current={isCurrent}
      className={clsx(
        'relative flex h-13 flex-auto flex-col items-center justify-center gap-0.5 text-xs [&>svg]:size-5!',
        isCurrent ? 'font-medium text-accent' : 'text-soft',
      )}
      {...props}
    />
  )
}

/** Takes the sidebar's place on a phone, within reach of a thumb. */
export function BottomBar(): ReactElement | null {
  const view = useWorkspace(phoneView)
  const pending = useNeedsYouCount()
  if (useIsKeyboardUp()) return null
  return (
    <nav aria-label="Views" className="flex shrink-0 border-t bg-panel pb-[env(safe-area-inset-bottom)]">
      <Item isCurrent={view === 'board'} onClick={() => runCommand('go.board')}>
        <Kanban />
        Board
      </Item>
      <Item isCurrent={view === 'inbox'} onClick={() => runCommand('go.inbox')}>
        <Bell />
        Needs you
        {pending > 0 && (
          <span className="absolute top-1 left-1/2 ml-1.5 min-w-4.5 rounded-full bg-warn px-1 font-semibold text-canvas tabular-nums">
            {pending}
          </span>
        )}
      </Item>
      <Item onClick={() => runCommand('task.new')}>
        <SquarePen />
        New task
      </Item>
      <Item onClick={() => runCommand('app.palette')}>
        <Search />
        Search
      </Item>
      <DropdownMenu entries={more}>
        <Item>
          <Ellipsis />
          More
        </Item>
      </DropdownMenu>
    </nav>
  )
}
