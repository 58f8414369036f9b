import { clsx } from 'clsx'
import { ArrowUpRight } from 'lucide-react'
import type { ReactElement } from 'react'
import { oneLine } from '@shared/text'
import { shortPath } from '@/engine/selectors'
import { nameOf } from '@/engine/session-look'
import { showSession } from '@/features/agents/sessions/navigation'
import { HostLabel } from '@/features/hosts/HostLabel'
import { showWorkspace } from '@/shell/navigation'
import { Button } from '@/ui/Button'
import { Elapsed } from '@/ui/Elapsed'
import { StateIcon } from '@/ui/StateIcon'
import type { Entry } from './entries'
import { NEEDS } from './remedies'
import { selectEntry } from './store'

const titleOf = ({ task, session, host }: Entry): string =>
  task?.title ?? (session ? shortPath(session.cwd, host) : 'A closed session')

export function openEntry({ request, task, session }: Entry): void {
  if (task && !request) showWorkspace(task.id)
  else if (session) showSession(session)
}

export function EntryRow({ entry, isSelected }: { entry: Entry; isSelected: boolean }): ReactElement {
  const { id, need, reason, request, session } = entry
  return (
    <button
      type="button"
      data-need={need}
      data-request={request?.kind}
      aria-current={isSelected}
      className={clsx(
        'grid h-12 w-full grid-cols-[auto_1fr_auto] content-center items-center gap-x-2 gap-y-px rounded-md px-2.5 text-left',
        isSelected ? 'bg-selected' : 'hover:bg-hover',
      )}
      // The entry's card keeps the keyboard.
      onMouseDown={(event) => event.preventDefault()}
      onClick={() => selectEntry(id)}
    >
      <StateIcon look={NEEDS[need].look} />
      <span className="flex min-w-0 items-center gap-1.5">
        <span className="truncate">
          {titleOf(entry)} <span className="text-xs text-faint">{session && nameOf(session)}</span>
        </span>
        <HostLabel host={entry.host} />
      </span>
      <span className="text-xs text-faint">
        <Elapsed since={entry.since} />
      </span>
      <span
        className={clsx('col-span-2 col-start-2 truncate text-xs text-soft', request?.command && 'font-mono')}
      >
        {oneLine(reason || NEEDS[need].name, 100)}
      </span>
    </button>
  )
}

export function EntryHeading({ entry }: { entry: Entry }): ReactElement {
  const { host, session, task, request } = entry
  return (
    <div className="flex h-11 shrink-0 items-center gap-2 border-b pr-2 pl-4">
      <span className="truncate font-medium">{titleOf(entry)}</span>
      <HostLabel host={host} />
      <span className="min-w-0 flex-1 truncate text-xs text-faint">
        {session && `${nameOf(session)} in ${shortPath(session.cwd, host)}`}
      </span>
      <Button look="quiet" onClick={() => openEntry(entry)}>
        {task && !request ? 'Open' : 'Open pane'}
        <ArrowUpRight />
      </Button>
    </div>
  )
}
