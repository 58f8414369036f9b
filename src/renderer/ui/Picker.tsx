import { clsx } from 'clsx'
import { Command } from 'cmdk'
import { Check, ChevronDown } from 'lucide-react'
import { Popover } from 'radix-ui'
import { useState } from 'react'
import type { ReactElement, ReactNode, RefObject } from 'react'
import { Tooltip } from './Tooltip'
import { search } from './search'

const MOST_SHOWN = 100

export interface Choice {
  value: string
  label: string
  note?: string
  isDisabled?: boolean
}

interface Props {
  label: string
  icon: ReactNode
  /** A word before the value. */
  prefix?: string
  choices: Choice[]
  value: string | undefined
  placeholder?: string
  /** Disables it, and says why. */
  refusal?: string
  isQuiet?: boolean
  /** Also offers what was typed, under this note. */
  freeText?: string
  footnote?: string
  whenEmpty?: string
  isOpenAtFirst?: boolean
  /** Told when the list opens, and of what is typed. */
  onQuery?: (query: string) => void
  onChange: (value: string) => void
  /** Takes the keyboard when the list closes, in place of the chip. */
  focusAfter?: RefObject<HTMLElement | null>
}

/** A chip that opens a list which can be searched. */
export function Picker({
  label,
  icon,
  prefix,
  choices,
  value,
  placeholder = 'Choose…',
  refusal,
  isQuiet,
  freeText,
  footnote,
  whenEmpty = 'Nothing matches.',
  isOpenAtFirst,
  onQuery,
  onChange,
  focusAfter,
}: Props): ReactElement {
  const [query, showQuery] = useState(isOpenAtFirst ? '' : undefined)
  function setQuery(next: string | undefined): void {
    showQuery(next)
    if (next !== undefined) onQuery?.(next)
  }
  const typed = query?.trim() ?? ''
  const shown = search(choices, typed, (choice) => choice.label).slice(0, MOST_SHOWN)
  if (freeText && typed && !choices.some((choice) => choice.value === typed))
    shown.push({ value: typed, label: typed, note: freeText })
  const current = choices.find((choice) => choice.value === value)?.label ?? value ?? placeholder

  return (
    <Popover.Root
      modal
      open={query !== undefined}
      onOpenChange={(isOpen) => setQuery(isOpen && !refusal ? '' : undefined)}
    >
      <Tooltip side="top" isOff={!refusal} content={() => refusal}>
        <Popover.Trigger
          aria-disabled={refusal ? true : undefined}
          aria-label={`${label}: ${current}`}
          className={clsx(
            'flex h-7 max-w-52 items-center gap-1.5 rounded-md text-faint hover:bg-hover aria-disabled:opacity-50',
            isQuiet ? 'px-1.5 text-xs' : 'border border-line-strong px-2',
          )}
        >
          {icon}
          {prefix}
          <span className={clsx('truncate', isQuiet ? 'text-soft' : 'text-ink')}>{current}</span>
          {!isQuiet && <ChevronDown />}
        </Popover.Trigger>
      </Tooltip>
      <Popover.Portal>
        <Popover.Content
          aria-label={label}
          align="start"
          sideOffset={4}
          collisionPadding={8}
          onCloseAutoFocus={(event) => {
            if (!focusAfter) return
            event.preventDefault()
            focusAfter.current?.focus()
          }}
          // One that opens together with its dialog comes before that in the page.
          className="floating z-55 flex max-h-(--radix-popover-content-available-height) w-80 flex-col"
        >
          <Command shouldFilter={false} loop label={label} className="flex min-h-0 flex-col">
            <Command.Input
              value={query}
              onValueChange={setQuery}
              placeholder={`${label}…`}
              className="h-9 w-full shrink-0 border-b px-3 outline-none"
            />
            <Command.Empty className="px-3 pt-3 pb-1 wrap-anywhere text-faint">{whenEmpty}</Command.Empty>
            <Command.List className="max-h-64 overflow-y-auto p-1">
              {shown.map((choice) => (
                <Command.Item
                  key={choice.value}
                  value={`:${choice.value}`}
                  disabled={choice.isDisabled}
                  className="menu-item"
                  onSelect={() => {
                    onChange(choice.value)
                    setQuery(undefined)
                  }}
                >
                  <span className="truncate">{choice.label}</span>
                  <span className="ml-auto max-w-40 shrink-0 truncate text-xs text-faint">{choice.note}</span>
                  <Check className={choice.value === value ? '' : 'invisible'} />
                </Command.Item>
              ))}
            </Command.List>
          </Command>
          {footnote && <p className="border-t px-3 py-2 text-xs wrap-anywhere text-faint">{footnote}</p>}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  )
}
