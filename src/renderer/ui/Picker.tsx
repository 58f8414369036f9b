import { clsx } from 'clsx'
import { ChevronDown } from 'lucide-react'
import { Popover } from 'radix-ui'
import { useState } from 'react'
import type { ReactElement, ReactNode, RefObject } from 'react'
import { ChoiceList } from './ChoiceList'
import type { Choices } from './ChoiceList'
import { Tooltip } from './Tooltip'
import { handBack } from './hand-back'

interface Props extends Choices {
  icon: ReactNode
  /** A word before the value. */
  prefix?: string
  placeholder?: string
  /** Disables it, and says why. */
  refusal?: string
  isQuiet?: boolean
  footnote?: string
  isOpenAtFirst?: boolean
  /** The list stays open after a choice. */
  staysOpen?: boolean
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
  ticked,
  placeholder = 'Choose…',
  refusal,
  isQuiet,
  freeText,
  footnote,
  whenEmpty,
  isOpenAtFirst,
  staysOpen,
  onQuery,
  onChange,
  focusAfter,
}: Props): ReactElement {
  const [query, showQuery] = useState(isOpenAtFirst ? '' : undefined)
  function setQuery(next: string | undefined): void {
    showQuery(next)
    if (next !== undefined) onQuery?.(next)
  }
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
          onCloseAutoFocus={(event) => handBack(event, focusAfter?.current)}
          // One that opens together with its dialog comes before that in the page.
          className="floating z-55 flex max-h-(--radix-popover-content-available-height) w-80 flex-col"
        >
          <ChoiceList
            {...{ label, choices, value, ticked, freeText, whenEmpty }}
            query={query ?? ''}
            onQuery={setQuery}
            onChoose={(chosen) => {
              onChange(chosen)
              if (!staysOpen) setQuery(undefined)
            }}
          />
          {footnote && <p className="border-t px-3 py-2 text-xs wrap-anywhere text-faint">{footnote}</p>}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  )
}
