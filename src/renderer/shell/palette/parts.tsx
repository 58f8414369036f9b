import { Command } from 'cmdk'
import { Search } from 'lucide-react'
import { useState } from 'react'
import type { ReactElement, ReactNode } from 'react'
import { Dialog } from '@/ui/Dialog'
import { attempt, closeDialog } from '@/ui/overlays'
import { search } from '@/ui/search'

const SHORTEST_SEARCH = 2

export interface Entry {
  id: string
  label: string
  /** Searched as well, but not shown. */
  keywords?: string
  icon?: ReactNode
  aside?: ReactNode
  /** A second line. */
  detail?: ReactNode
  run: () => unknown
}

export const isLongEnough = (query: string): boolean => query.trim().length >= SHORTEST_SEARCH

export const matching = (entries: Entry[], query: string): Entry[] =>
  search(entries, query, ({ label, keywords = '' }) => `${label} ${keywords}`)

export function PaletteGroup({
  heading,
  entries,
}: {
  heading: string
  entries: Entry[]
}): ReactElement | null {
  if (entries.length === 0) return null
  return (
    <Command.Group heading={heading}>
      {entries.map(({ id, label, icon, aside, detail, run }) => (
        <Command.Item
          key={id}
          value={id}
          className={detail ? 'menu-item h-12' : 'menu-item'}
          onSelect={() => {
            closeDialog()
            // Once the dialog has let go of the keyboard.
            setTimeout(attempt, 0, run)
          }}
        >
          {icon}
          <span className="flex min-w-0 flex-col">
            <span className="truncate">{label}</span>
            {detail}
          </span>
          {aside}
        </Command.Item>
      ))}
    </Command.Group>
  )
}

/** Stands in for "Nothing matches" while a group has not answered. */
export function PalettePending({ children }: { children: ReactNode }): ReactElement {
  return (
    <Command.Empty data-pending className="p-6 text-center text-faint [[data-pending]~&]:hidden">
      {children}
    </Command.Empty>
  )
}

interface Props {
  placeholder: string
  children: (query: string) => ReactNode
  footer?: (query: string) => ReactNode
}

export function PaletteDialog({ placeholder, children, footer }: Props): ReactElement {
  const [query, setQuery] = useState('')
  return (
    <Dialog title="Command palette" isTitleHidden className="w-150">
      <Command shouldFilter={false} loop vimBindings={false} label="Search" className="flex min-h-0 flex-col">
        <div className="flex shrink-0 items-center gap-2.5 border-b px-4 text-faint">
          <Search />
          <Command.Input
            value={query}
            onValueChange={setQuery}
            placeholder={placeholder}
            className="h-12 min-w-0 flex-1 text-base text-ink outline-none"
          />
        </div>
        <Command.List className="max-h-100 scroll-py-2 overflow-y-auto p-2 **:[[cmdk-group-heading]]:px-2 **:[[cmdk-group-heading]]:py-1.5 **:[[cmdk-group-heading]]:text-xs **:[[cmdk-group-heading]]:text-faint">
          {children(query)}
          <PalettePending>Nothing matches.</PalettePending>
        </Command.List>
        {footer?.(query)}
      </Command>
    </Dialog>
  )
}
