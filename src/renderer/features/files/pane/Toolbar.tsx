import { Ellipsis } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import type { CommandId } from '@shared/commands'
import type { Task } from '@shared/model'
import type { Held } from '@/engine/store'
import { commandEntry } from '@/shell/commands/run'
import { activateTab } from '@/shell/navigation'
import { IconButton } from '@/ui/Button'
import { DropdownMenu } from '@/ui/Menu'
import { Revealed } from '@/ui/Revealed'
import { pathEntries } from '../actions'
import type { FileTab } from '../open'
import { folderOf, nameOf } from '../paths'

interface Props {
  task: Held<Task>
  tab: FileTab
  commands?: CommandId[]
  children?: ReactNode
}

export function Toolbar({ task, tab: { id, path }, commands = [], children }: Props): ReactElement {
  const folder = folderOf(path)
  return (
    <div className="flex min-h-8 shrink-0 items-center gap-2.5 border-b pr-2 pl-3.5 text-xs">
      <p title={path} className="mr-auto flex min-w-0 select-text">
        {folder && (
          <span className="shrink-100 truncate text-faint phone:hidden">
            <Revealed text={`${folder}/`} />
          </span>
        )}
        <span className="truncate text-soft">
          <Revealed text={nameOf(path)} />
        </span>
      </p>
      {children}
      <DropdownMenu
        entries={() => [
          ...[...commands, 'file.reveal' as const].map(commandEntry),
          'separator',
          ...pathEntries(task, path),
        ]}
      >
        {/* The menu's commands are for the tab that has the keyboard. */}
        <IconButton label="File options" onPointerDown={() => activateTab(id)}>
          <Ellipsis />
        </IconButton>
      </DropdownMenu>
    </div>
  )
}
