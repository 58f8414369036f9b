import { Columns2, GalleryVertical, Pilcrow, SlidersHorizontal } from 'lucide-react'
import type { ReactElement } from 'react'
import { IconButton } from '@/ui/Button'
import { DropdownMenu } from '@/ui/Menu'
import { useIsPhone } from '@/ui/phone'
import { toggleAllFiles, toggleSplit, toggleWhitespace, useReview } from './store'

const PRESSED = 'aria-pressed:bg-selected aria-pressed:text-accent'

/** How diffs are shown. A phone has them in a menu, and no room for a split. */
export function ViewOptions({ isOfOneFile = false }: { isOfOneFile?: boolean }): ReactElement {
  const isSplit = useReview((state) => state.isSplit)
  const showsAll = useReview((state) => state.showsAllFiles)
  const ignoresWhitespace = useReview((state) => state.ignoresWhitespace)
  if (useIsPhone())
    return (
      <DropdownMenu
        entries={() => [
          ...(isOfOneFile
            ? []
            : [{ label: showsAll ? 'Show One File at a Time' : 'Show All Files', run: toggleAllFiles }]),
          {
            label: ignoresWhitespace ? 'Show Whitespace Changes' : 'Ignore Whitespace',
            run: toggleWhitespace,
          },
        ]}
      >
        <IconButton label="Diff options" className={ignoresWhitespace ? 'text-accent!' : undefined}>
          <SlidersHorizontal />
        </IconButton>
      </DropdownMenu>
    )
  return (
    <div className="flex gap-1">
      {!isOfOneFile && (
        <IconButton
          label="All files in one scroll"
          hint="A"
          aria-pressed={showsAll}
          className={PRESSED}
          onClick={toggleAllFiles}
        >
          <GalleryVertical />
        </IconButton>
      )}
      <IconButton
        label="Ignore whitespace"
        hint="W"
        aria-pressed={ignoresWhitespace}
        className={PRESSED}
        onClick={toggleWhitespace}
      >
        <Pilcrow />
      </IconButton>
      <IconButton
        label="Split diff"
        hint="S"
        aria-pressed={isSplit}
        className={PRESSED}
        onClick={toggleSplit}
      >
        <Columns2 />
      </IconButton>
    </div>
  )
}
