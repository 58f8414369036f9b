import { Command } from 'cmdk'
import { Check } from 'lucide-react'
import type { ReactElement } from 'react'
import { search } from './search'

const MOST_SHOWN = 100

export interface Choice {
  value: string
  label: string
  note?: string
  /** Searched as well as the label. */
  keywords?: string
  isDisabled?: boolean
}

export interface Choices {
  label: string
  choices: Choice[]
  value?: string
  /** For a list of which several can be chosen. */
  ticked?: string[]
  /** Also offers what was typed, under this note. */
  freeText?: string
  whenEmpty?: string
}

interface Props extends Choices {
  query: string
  onQuery: (query: string) => void
  onChoose: (value: string) => void
}

/** A list under a field that searches it. */
export function ChoiceList({
  label,
  choices,
  value,
  ticked = [],
  freeText,
  whenEmpty = 'Nothing matches.',
  query,
  onQuery,
  onChoose,
}: Props): ReactElement {
  const typed = query.trim()
  const shown = search(choices, typed, (one) => `${one.label} ${one.keywords ?? ''}`).slice(0, MOST_SHOWN)
  if (freeText && typed && !choices.some((choice) => choice.value === typed))
    shown.push({ value: typed, label: typed, note: freeText })
  return (
    <Command shouldFilter={false} loop label={label} className="flex min-h-0 flex-col">
      <Command.Input
        value={query}
        onValueChange={onQuery}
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
            onSelect={() => onChoose(choice.value)}
          >
            <span className="truncate">{choice.label}</span>
            <span className="ml-auto max-w-40 shrink-0 truncate text-xs text-faint">{choice.note}</span>
            {ticked.includes(choice.value) ? (
              <Check aria-label="Chosen" />
            ) : (
              <Check className={choice.value === value ? '' : 'invisible'} />
            )}
          </Command.Item>
        ))}
      </Command.List>
    </Command>
  )
}
