import { Popover } from 'radix-ui'
import { useEffect, useId, useState } from 'react'
import type { ComponentProps, KeyboardEvent, ReactElement, RefObject } from 'react'
import { isSendKey } from '@/ui/keys'
import { SuggestionList } from './SuggestionList'
import { useSuggestions } from './suggestions'
import type { Sources, Suggestion } from './suggestions'
import { useRecall } from './use-recall'

/** About as many characters as fit on a line of the narrowest form. */
const ONE_LINE = 40

interface Props extends Omit<ComponentProps<'textarea'>, 'value' | 'onChange' | 'ref'> {
  field: RefObject<HTMLTextAreaElement | null>
  text: string
  sources: Sources
  /** Where its list opens. One that opens `inside` lies under the first line. */
  listSide: 'top' | 'inside'
  /** The prompts that Up recalls, oldest first. */
  earlier?: () => string[]
  onText: (text: string) => void
  onFiles: (files: File[]) => void
  onSend: (event: KeyboardEvent) => void
}

/** Where a prompt is written, in a chat or for a new task: `@` lists files, and `/` commands. */
export function MessageField({
  field,
  text,
  sources,
  listSide,
  earlier,
  onText,
  onFiles,
  onSend,
  ...rest
}: Props): ReactElement {
  const listId = useId()
  /** Absent while no list is wanted. */
  const [caret, setCaret] = useState<number>()
  const [chosen, setChosen] = useState(0)
  const { suggestions, hint } = useSuggestions(sources, text, caret)
  const recall = useRecall(text, earlier)
  const offered = suggestions?.all ?? []
  const isOpen =
    suggestions !== undefined &&
    (suggestions.kind === 'Commands' || Boolean(suggestions.all ?? suggestions.error))

  // Typing carries on at the end of a draft that was kept.
  useEffect(
    () => field.current?.setSelectionRange(field.current.value.length, field.current.value.length),
    [field],
  )

  function complete(suggestion: Suggestion | undefined): void {
    if (!suggestion || !suggestions || !field.current) return
    field.current.setRangeText(suggestion.text, suggestions.start, caret ?? 0, 'end')
    onText(field.current.value)
    setCaret(undefined)
  }

  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>): void {
    const { key, shiftKey, nativeEvent, currentTarget } = event
    if (nativeEvent.isComposing || shiftKey) return
    const step = { ArrowDown: 1, ArrowUp: offered.length - 1 }[key]
    const isAwaitingFiles = suggestions?.kind === 'Files' && !suggestions.all && !suggestions.error
    // A command that has been typed in full is sent at once.
    const completes = key === 'Tab' || (key === 'Enter' && offered[chosen]?.name !== text)
    const recalled = offered.length > 0 ? undefined : recall(key, currentTarget.selectionStart)
    if (offered.length > 0 && step !== undefined) setChosen((chosen + step) % offered.length)
    else if ((offered.length > 0 || isAwaitingFiles) && completes) complete(offered[chosen])
    else if (recalled !== undefined) {
      setCaret(undefined)
      onText(recalled)
    } else if (isSendKey(event)) {
      setCaret(undefined)
      onSend(event)
    } else return
    event.preventDefault()
    event.stopPropagation()
  }

  const isInside = listSide === 'inside'
  return (
    <Popover.Root open={isOpen}>
      <div className="relative flex shrink-0 grow flex-col text-base">
        <textarea
          {...rest}
          ref={field}
          aria-controls={offered.length > 0 ? listId : undefined}
          aria-activedescendant={offered.length > 0 ? `${listId}-${chosen}` : undefined}
          value={text}
          onChange={({ target }) => {
            onText(target.value)
            setCaret(target.selectionStart)
            setChosen(0)
          }}
          onSelect={({ currentTarget }) => currentTarget.selectionStart !== caret && setCaret(undefined)}
          onBlur={() => setCaret(undefined)}
          onKeyDown={onKeyDown}
          onPaste={(event) => {
            const { files, types } = event.clipboardData
            // An office program puts a picture of the copied text beside it.
            if (files.length === 0 || (types.includes('text/plain') && types.includes('text/html'))) return
            event.preventDefault()
            onFiles([...files])
          }}
        />
        {hint && (
          <p
            className={`pointer-events-none absolute inset-x-0 top-0 truncate whitespace-pre text-faint ${isInside ? '' : 'px-3 pt-2.5'}`}
          >
            <span className="invisible">{text}</span>
            {hint}
          </p>
        )}
        {/* The list keeps clear of what has been written. */}
        <Popover.Anchor
          className={`pointer-events-none absolute inset-x-0 top-0 ${isInside && !text.includes('\n') && text.length < ONE_LINE ? 'h-5' : 'h-full'}`}
        />
      </div>
      <Popover.Portal>
        <Popover.Content
          role="presentation"
          side={isInside ? 'bottom' : 'top'}
          align="start"
          sideOffset={6}
          collisionPadding={8}
          className="floating z-50 flex max-h-[min(18rem,var(--radix-popover-content-available-height))] w-[min(40rem,var(--radix-popover-trigger-width))] flex-col p-1"
          onOpenAutoFocus={(event) => event.preventDefault()}
          onCloseAutoFocus={(event) => event.preventDefault()}
          onMouseDown={(event) => event.preventDefault()}
          // A dialog's scroll lock would take it.
          onWheel={(event) => event.stopPropagation()}
          // It closes the list, and must not also stop a turn.
          onEscapeKeyDown={(event) => {
            event.stopPropagation()
            setCaret(undefined)
          }}
        >
          {suggestions && (
            <SuggestionList
              {...suggestions}
              id={listId}
              chosen={chosen}
              onPoint={setChosen}
              onChoose={complete}
            />
          )}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  )
}
