import type { ReactElement, ReactNode } from 'react'
import { Button } from './Button'
import { Dialog, DialogFooter } from './Dialog'
import { Notice } from './Notice'
import { closeDialog, useOverlays } from './overlays'
import { useAction } from './use-action'

/** What `onSubmit` resolves with when the dialog has more to ask. */
export const STAY_OPEN = Symbol('stay open')

interface Props {
  title: string
  /** The label of the button that does it. */
  action: string
  isDangerous?: boolean
  isDisabled?: boolean
  /** For a dialog without a field, where Enter should confirm. */
  focusesAction?: boolean
  className?: string
  /** The dialog closes when this succeeds, and shows why if it does not. */
  onSubmit: () => Promise<unknown>
  /** Beside the buttons, where they stay in view. */
  choices?: ReactNode
  children: ReactNode
}

/** In a long form, an error would lie out of sight. */
const scrollTo = (element: HTMLElement | null): void => element?.scrollIntoView({ block: 'nearest' })

export function FormDialog({
  title,
  action,
  isDangerous,
  isDisabled,
  focusesAction,
  className,
  onSubmit,
  choices,
  children,
}: Props): ReactElement {
  const { run, isRunning, error, output } = useAction()

  async function submit(): Promise<void> {
    const { dialog } = useOverlays.getState()
    if ((await onSubmit()) === STAY_OPEN) return
    // The action may have opened the next dialog.
    if (useOverlays.getState().dialog === dialog) closeDialog()
  }

  return (
    <Dialog title={title} className={className}>
      <form
        className="flex min-h-0 flex-col"
        onSubmit={(event) => {
          event.preventDefault()
          if (!isDisabled) run(submit)
        }}
      >
        <div className="flex flex-col gap-3 overflow-y-auto px-5 pt-2 pb-5">
          {children}
          {error && (
            <div ref={scrollTo}>
              <Notice kind="error" output={output}>
                {error}
              </Notice>
            </div>
          )}
        </div>
        <DialogFooter>
          {choices && <div className="mr-auto phone:w-full">{choices}</div>}
          <Button look="quiet" onClick={closeDialog}>
            Cancel
          </Button>
          <Button
            type="submit"
            look={isDangerous ? 'danger' : 'primary'}
            autoFocus={focusesAction}
            // Not `disabled`, which would lose the keyboard while the dialog is still checking.
            aria-disabled={isDisabled}
            aria-busy={isRunning}
            // An Enter that is still held from opening the dialog confirms nothing.
            onKeyDown={(event) => event.key === 'Enter' && event.repeat && event.preventDefault()}
          >
            {isRunning ? 'Working…' : action}
          </Button>
        </DialogFooter>
      </form>
    </Dialog>
  )
}
