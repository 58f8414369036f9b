import { ChevronDown, Gauge } from 'lucide-react'
import { Popover } from 'radix-ui'
import { useState } from 'react'
import type { ReactElement, RefObject } from 'react'
import type { Budget } from '@shared/budget'
import { describeBudget } from '@shared/budget-text'
import { messageOf } from '@shared/errors'
import { Button } from '@/ui/Button'
import { handBack } from '@/ui/hand-back'
import { Notice } from '@/ui/Notice'
import { BudgetFields, budgetIn, textOf } from './BudgetFields'
import type { BudgetText } from './BudgetFields'

interface Props {
  budget: Budget | undefined
  prefix?: string
  /** It is for each of several tasks. */
  isForEach?: boolean
  onChange: (budget: Budget | undefined) => void
  focusAfter?: RefObject<HTMLElement | null>
}

/** The budget of a task that has not started. */
export function BudgetChip({ budget, prefix, isForEach, onChange, focusAfter }: Props): ReactElement {
  const [text, setText] = useState<BudgetText>()
  const [error, setError] = useState<string>()
  const current = budget ? describeBudget(budget) : 'None'

  function edit(next: BudgetText | undefined): void {
    setText(next)
    setError(undefined)
  }

  function save(typed: BudgetText): void {
    try {
      onChange(budgetIn(typed))
      edit(undefined)
    } catch (thrown) {
      setError(messageOf(thrown))
    }
  }

  return (
    <Popover.Root
      modal
      open={text !== undefined}
      onOpenChange={(isOpen) => edit(isOpen ? textOf(budget) : undefined)}
    >
      <Popover.Trigger
        aria-label={`Budget: ${current}`}
        className="flex h-7 max-w-64 items-center gap-1.5 rounded-md border border-line-strong px-2 text-faint hover:bg-hover"
      >
        <Gauge />
        {prefix}
        <span className="truncate text-ink">{current}</span>
        <ChevronDown />
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          aria-label="Budget"
          align="start"
          sideOffset={4}
          collisionPadding={8}
          className="floating z-55 max-h-(--radix-popover-content-available-height) w-80 overflow-y-auto"
          // What was typed must not be lost to a click on Start.
          onInteractOutside={(event) => {
            event.preventDefault()
            if (text) save(text)
          }}
          onCloseAutoFocus={(event) => handBack(event, focusAfter?.current)}
        >
          {text && (
            <form
              className="flex flex-col gap-3 p-3"
              onSubmit={(event) => {
                event.preventDefault()
                event.stopPropagation()
                save(text)
              }}
            >
              <BudgetFields text={text} onChange={edit} />
              {error && <Notice kind="error">{error}</Notice>}
              <div className="flex items-center gap-3">
                <p className="flex-1 text-xs text-faint">
                  {isForEach ? 'Each task' : 'The task'} stops at either, and needs you.
                </p>
                <Button type="submit">Set</Button>
              </div>
            </form>
          )}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  )
}
