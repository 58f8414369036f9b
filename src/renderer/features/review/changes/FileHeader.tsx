import { Square, SquareCheck, SquarePen, Undo2 } from 'lucide-react'
import type { ReactElement } from 'react'
import type { ChangedFile } from '@shared/review'
import { Button, IconButton } from '@/ui/Button'
import { Revealed } from '@/ui/Revealed'
import { attempt } from '@/ui/overlays'

interface Props {
  file: ChangedFile
  /** The editor can reach only this machine's files. */
  canEdit: boolean
  review?: { isViewed: boolean } & Record<'toggleViewed' | 'discard' | 'edit', () => unknown>
}

export function FileHeader({ file: { path, oldPath, status }, review, canEdit }: Props): ReactElement {
  return (
    <div className="flex min-h-8.5 shrink-0 items-center gap-1 border-b bg-panel py-1 pr-1.5 pl-3">
      <h3 className="mr-auto min-w-0 font-mono text-xs wrap-anywhere select-text [font-variant-ligatures:none]">
        {oldPath && (
          <span className="text-faint">
            <Revealed text={oldPath} /> →{' '}
          </span>
        )}
        <Revealed text={path} />
      </h3>
      {review && (
        <>
          {canEdit && (
            <IconButton
              label="Open in editor"
              hint="E"
              refusal={status === 'deleted' ? 'The file is deleted.' : undefined}
              onClick={() => attempt(review.edit)}
            >
              <SquarePen />
            </IconButton>
          )}
          <IconButton label="Discard file" onClick={() => attempt(review.discard)}>
            <Undo2 />
          </IconButton>
          <Button
            look="quiet"
            role="checkbox"
            aria-checked={review.isViewed}
            className="h-6! px-1.5! text-xs"
            onClick={() => attempt(review.toggleViewed)}
          >
            {review.isViewed ? <SquareCheck className="text-accent" /> : <Square />}
            Viewed
          </Button>
        </>
      )}
    </div>
  )
}
