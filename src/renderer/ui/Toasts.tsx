import { CircleAlert, Info, X } from 'lucide-react'
import type { ReactElement } from 'react'
import { Button, IconButton } from './Button'
import { Output } from './Output'
import { attempt, dismissToast, useOverlays } from './overlays'

/** Toasts stay above this, and so cover nothing that follows it. */
export const ToastFloor = (): ReactElement => <div className="[anchor-name:--toast-floor]" />

export function Toasts(): ReactElement {
  const toasts = useOverlays((state) => state.toasts)
  return (
    <div
      className="pointer-events-none fixed right-4 bottom-20 z-60 flex w-96 max-w-[calc(100vw-2rem)] flex-col gap-2"
      // A browser without anchors ignores this.
      style={{ bottom: 'max(5rem, anchor(--toast-floor top, 0px) + 0.5rem)' }}
    >
      {toasts.map(({ id, kind, text, action, output }) => (
        <div
          key={id}
          role={kind === 'error' ? 'alert' : 'status'}
          className="floating pointer-events-auto flex gap-2 py-2 pr-2 pl-3"
        >
          {kind === 'error' ? (
            <CircleAlert className="mt-1.25 text-bad" />
          ) : (
            <Info className="mt-1.25 text-faint" />
          )}
          <div className="min-w-0 flex-1 py-0.5">
            <p className="wrap-anywhere select-text">{text}</p>
            {output && <Output text={output} className="mt-2 max-h-40" />}
          </div>
          {action && (
            <Button
              className="h-6!"
              onClick={() => {
                dismissToast(id)
                attempt(action.run)
              }}
            >
              {action.label}
            </Button>
          )}
          <IconButton label="Dismiss" onClick={() => dismissToast(id)}>
            <X />
          </IconButton>
        </div>
      ))}
    </div>
  )
}
