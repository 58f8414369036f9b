import { ContextMenu as Context, DropdownMenu as Dropdown } from 'radix-ui'
import type { ReactElement, ReactNode } from 'react'
import type { CommandId } from '@shared/commands'
import { Shortcut } from './Shortcut'
import { handBack } from './hand-back'
import { attempt } from './overlays'
import { focusWhatWaited } from './unasked-focus'

export type MenuEntry =
  | {
      label: string
      run: () => unknown
      shortcut?: CommandId
      isDisabled?: boolean
      /** Disables it, and says why. */ refusal?: string
    }
  | 'separator'

interface Props {
  /** Called when the menu opens. */
  entries: () => MenuEntry[]
  children: ReactElement
}

/** In a short window a menu scrolls. */
const MENU = {
  className: 'floating max-h-(--radix-popper-available-height) min-w-48 overflow-y-auto p-1',
  collisionPadding: 8,
  tabIndex: 0,
}

let chosen: (() => unknown) | undefined

function choose(run: () => unknown): void {
  chosen = run
}

/** Runs once the menu has handed the keyboard back, so that the action decides where it goes next. */
function runChosen(event: Event): void {
  handBack(event)
  focusWhatWaited()
  if (chosen) setTimeout(attempt, 0, chosen)
  chosen = undefined
}

function Entries({
  entries,
  parts,
}: Pick<Props, 'entries'> & { parts: typeof Context | typeof Dropdown }): ReactNode {
  return entries().map((entry, index) =>
    entry === 'separator' ? (
      <parts.Separator key={index} className="my-1 border-t" />
    ) : (
      <parts.Item
        key={index}
        className="menu-item"
        disabled={entry.isDisabled || entry.refusal !== undefined}
        title={entry.refusal}
        onSelect={() => choose(entry.run)}
      >
        {entry.label}
        {entry.shortcut && <Shortcut command={entry.shortcut} />}
      </parts.Item>
    ),
  )
}

export function ContextMenu({ entries, children }: Props): ReactElement {
  return (
    <Context.Root modal={false}>
      <Context.Trigger asChild>{children}</Context.Trigger>
      <Context.Portal>
        <Context.Content onCloseAutoFocus={runChosen} {...MENU}>
          <Entries entries={entries} parts={Context} />
        </Context.Content>
      </Context.Portal>
    </Context.Root>
  )
}

export function DropdownMenu({ entries, children }: Props): ReactElement {
  return (
    <Dropdown.Root modal={false}>
      <Dropdown.Trigger asChild>{children}</Dropdown.Trigger>
      <Dropdown.Portal>
        <Dropdown.Content onCloseAutoFocus={runChosen} align="start" sideOffset={4} {...MENU}>
          <Entries entries={entries} parts={Dropdown} />
        </Dropdown.Content>
      </Dropdown.Portal>
    </Dropdown.Root>
  )
}
