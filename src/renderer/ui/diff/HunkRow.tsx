import { clsx } from 'clsx'
import { ArrowDownFromLine, ArrowUpFromLine, Undo2, UnfoldVertical } from 'lucide-react'
import type { ReactElement } from 'react'
import { plural } from '@shared/text'
import { IconButton } from '../Button'
import { Revealed } from '../Revealed'
import { isShort, partOf } from './context'
import type { ShownLine, Stretch } from './context'

interface Props {
  line: ShownLine
  hasCursor: boolean
  onExpand: (lines: Stretch) => void
  onDiscard?: (hunk: number) => void
}

/** The head of a hunk, or a gap of hidden lines, or both. */
export function HunkRow({
  line: { text, hunk, gap, isLast },
  hasCursor,
  onExpand,
  onDiscard,
}: Props): ReactElement {
  const size = gap ? gap[1] - gap[0] + 1 : 0
  const [, numbers = '', heading = ''] = /^(@@.*?@@) ?(.*)/s.exec(text) ?? []
  return (
    <div
      data-line={hunk === undefined ? 'gap' : 'hunk'}
      className={clsx(
        'flex min-h-7 min-w-0 flex-1 items-center bg-accent/6 px-1.5 whitespace-nowrap text-faint -outline-offset-1 outline-accent phone:px-0',
        hasCursor && 'group-focus/diff:outline',
      )}
    >
      {gap && !isShort(gap) && gap[0] > 1 && (
        <IconButton
          label={`Show lines from ${gap[0]} down`}
          hint="D"
          tabIndex={-1}
          onClick={() => onExpand(partOf(gap, 'down'))}
        >
          <ArrowDownFromLine />
        </IconButton>
      )}
      {gap && !isShort(gap) && !isLast && (
        <IconButton
          label={`Show lines from ${gap[1]} up`}
          hint="U"
          tabIndex={-1}
          onClick={() => onExpand(partOf(gap, 'up'))}
        >
          <ArrowUpFromLine />
        </IconButton>
      )}
      {gap && (
        <button
          type="button"
          tabIndex={-1}
          aria-label={`Show ${plural(size, 'hidden line')}`}
          className="flex h-6 shrink-0 items-center gap-1.5 rounded-md px-1.25 font-sans hover:bg-selected hover:text-ink"
          onClick={() => onExpand(gap)}
        >
          <UnfoldVertical />
          {plural(size, 'line')}
        </button>
      )}
      <span className="mr-auto truncate px-1.5">
        <Revealed text={gap ? heading : numbers} />
      </span>
      {onDiscard && hunk !== undefined && (
        <button
          type="button"
          className="flex h-6 shrink-0 items-center justify-center gap-1 rounded-md px-1.5 font-sans hover:bg-selected hover:text-ink"
          onClick={({ detail }) => detail < 2 && onDiscard(hunk)}
        >
          <Undo2 />
          <span className="phone:sr-only">Discard hunk</span>
        </button>
      )}
    </div>
  )
}
