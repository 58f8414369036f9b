import { clsx } from 'clsx'
import { Dialog as Radix } from 'radix-ui'
import type { ReactElement, ReactNode } from 'react'
import { closeDialog } from './overlays'

interface Props {
  title: string
  /** For a dialog that draws its own heading. */
  isTitleHidden?: boolean
  className?: string
  children: ReactNode
}

export function Dialog({ title, isTitleHidden, className = 'w-120', children }: Props): ReactElement {
  return (
    <Radix.Root open onOpenChange={closeDialog}>
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-40 bg-scrim" />
        <Radix.Content
          aria-describedby={undefined}
          // The focused pane takes the keyboard back by itself.
          onCloseAutoFocus={(event) => event.preventDefault()}
          className={clsx(
            'floating fixed top-[12vh] left-1/2 flex max-h-[78vh] max-w-[calc(100vw-2rem)] -translate-x-1/2 flex-col overflow-hidden rounded-xl',
            'short:top-(--below-controls) short:max-h-[calc(100vh-var(--below-controls)-0.75rem)]',
            'phone:top-2 phone:max-h-[calc(var(--visible-height)-1rem)] phone:max-w-[calc(100vw-1rem)]',
            className,
          )}
        >
          <Radix.Title
            className={isTitleHidden ? 'sr-only' : 'px-5 pt-4 text-base font-semibold wrap-anywhere'}
          >
            {title}
          </Radix.Title>
          {children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  )
}

export function DialogFooter({ children }: { children: ReactNode }): ReactElement {
  return (
    <div className="flex shrink-0 items-center justify-end gap-2 border-t bg-panel px-5 py-3 phone:flex-wrap">
      {children}
    </div>
  )
}
