import { clsx } from 'clsx'
import {
  ChevronDown,
  ChevronRight,
  Ellipsis,
  MessageSquare,
  Square,
  SquareArrowOutUpRight,
  SquareCheck,
  SquarePen,
  Undo2,
} from 'lucide-react'
import type { ReactElement } from 'react'
import type { ChangedFile } from '@shared/review'
import { plural } from '@shared/text'
import { Button, IconButton } from '@/ui/Button'
import { ChangeSize } from '@/ui/ChangeSize'
import { DropdownMenu } from '@/ui/Menu'
import type { MenuEntry } from '@/ui/Menu'
import { Revealed } from '@/ui/Revealed'
import { desktop } from '@/ui/desktop'
import { attempt } from '@/ui/overlays'
import type { FileActions } from './store'

interface Props {
  file: ChangedFile
  actions: FileActions
  /** The user's own editor can reach only this machine's files. */
  canEdit: boolean
  isViewed: boolean
  isFolded: boolean
  isWhole: boolean
  /** Among several, the one that the keys act on. */
  isCurrent: boolean
  remarkCount: number
}

export function FileHeader({
  file,
  actions,
  canEdit,
  isViewed,
  isFolded,
  isWhole,
  isCurrent,
  remarkCount,
}: Props): ReactElement {
  const { path, oldPath } = file
  const { toggleFolded, toggleWhole, toggleViewed, openTab, open, discard } = actions
  const edit = canEdit ? actions.edit : undefined
  const folder = path.slice(0, path.lastIndexOf('/') + 1)
  const entries = (): MenuEntry[] =>
    Object.entries({
      [isWhole ? 'Show Only the Changes' : 'Show the Whole File']: toggleWhole,
      'Open Diff as a Tab': openTab,
      'Edit File': open,
      'Open in External Editor': edit,
      'Copy Path': () => desktop.writeClipboard(path),
      'Discard Changes': discard,
    }).flatMap(([label, run]) => (run ? { label, run } : []))

  return (
    <div
      className={clsx(
        '@container flex min-h-8.5 items-center gap-1 border-b bg-panel py-1 pr-1.5 font-sans text-sm phone:gap-0 phone:py-0 phone:pr-0',
        toggleFolded ? 'pl-1.5 shadow-[0_-1px_var(--color-line)] phone:pl-0' : 'pl-3',
        isCurrent && 'relative before:absolute before:inset-y-0 before:left-0 before:w-0.5 before:bg-accent',
      )}
    >
      {toggleFolded && (
        <IconButton
          label={isFolded ? 'Unfold file' : 'Fold file'}
          hint="Z"
          aria-expanded={!isFolded}
          onClick={toggleFolded}
        >
          {isFolded ? <ChevronRight /> : <ChevronDown />}
        </IconButton>
      )}
      <h3 className="min-w-0 pr-1 font-mono text-xs leading-4 wrap-anywhere select-text">
        <span className="text-faint">
          {oldPath && (
            <>
              <Revealed text={oldPath} /> →{' '}
            </>
          )}
          <Revealed text={folder} />
        </span>
        <Revealed text={path.slice(folder.length)} />
      </h3>
      <span className="mr-auto flex items-center gap-2 @max-sm:*:hidden">
        {file.added + file.removed > 0 && <ChangeSize changes={{ ...file, files: 1 }} />}
        {isFolded && remarkCount > 0 && (
          <span
            role="img"
            aria-label={plural(remarkCount, 'comment')}
            className="flex! items-center gap-0.5 text-xs text-soft"
          >
            <MessageSquare className="text-accent" />
            {remarkCount}
          </span>
        )}
      </span>
      {open && (
        <IconButton label="Edit file" hint="O" className="phone:hidden" onClick={() => attempt(open)}>
          <SquarePen />
        </IconButton>
      )}
      {edit && (
        <IconButton
          label="Open in external editor"
          hint="E"
          className="phone:hidden @max-md:hidden"
          onClick={() => attempt(edit)}
        >
          <SquareArrowOutUpRight />
        </IconButton>
      )}
      {discard && (
        <IconButton
          label="Discard file"
          className="phone:hidden"
          onClick={({ detail }) => detail < 2 && attempt(discard)}
        >
          <Undo2 />
        </IconButton>
      )}
      <DropdownMenu entries={entries}>
        <IconButton label="File options">
          <Ellipsis />
        </IconButton>
      </DropdownMenu>
      {toggleViewed && (
        <Button
          look="quiet"
          role="checkbox"
          aria-checked={isViewed}
          className="h-6! px-1.5! text-xs"
          onClick={() => attempt(toggleViewed)}
        >
          {isViewed ? <SquareCheck className="text-accent" /> : <Square />}
          <span className={toggleFolded && '@max-sm:sr-only'}>Viewed</span>
        </Button>
      )}
    </div>
  )
}
