import { clsx } from 'clsx'
import { Plus } from 'lucide-react'
import type { MouseEvent, ReactElement } from 'react'
import { plural } from '@shared/text'
import { LineText } from './LineText'
import type { Token } from './highlight'
import { LOOKS } from './lines'
import type { DiffLine } from './lines'
import type { Span } from './words'

const LONGEST_LINE = 5000

interface Props {
  line: DiffLine
  numbers: (number | undefined)[]
  tokens?: Token[]
  marks: Span[]
  hasCursor: boolean
  isSelected: boolean
  /** It is one of several lines that a comment is about. */
  isCommented: boolean
  canComment: boolean
  onPress: (event: MouseEvent, part: 'text' | 'numbers' | 'plus') => void
  onMove: () => void
  onClick: (event: MouseEvent) => void
}

/** One line of a long diff, across a row or on one side of it. */
export function LineCell({
  line,
  numbers,
  tokens,
  marks,
  hasCursor,
  isSelected,
  isCommented,
  canComment,
  onPress,
  onMove,
  onClick,
}: Props): ReactElement {
  const { kind, text, before, after } = line
  const cut = text.length - LONGEST_LINE
  return (
    <div
      data-line={kind}
      data-selected={isSelected || undefined}
      data-commented={isCommented || undefined}
      onMouseMove={onMove}
      onClick={onClick}
      className={clsx(
        'group/line relative flex min-w-0 flex-1 basis-0',
        LOOKS[kind].className,
        (isSelected || isCommented) && 'shadow-[inset_2px_0_var(--color-accent)]',
        hasCursor && !isSelected && '-outline-offset-1 outline-accent group-focus/diff:outline',
      )}
    >
      <span
        className={clsx('flex shrink-0', isSelected ? 'bg-accent/20 text-ink' : 'text-faint')}
        onMouseDown={(event) =>
          onPress(event, (event.target as Element).closest('button') ? 'plus' : 'numbers')
        }
      >
        {numbers.map((number, side) => (
          <span key={side} className="w-(--number-width) shrink-0 text-right">
            {number}
          </span>
        ))}
        <span className={clsx('relative w-6 shrink-0 text-center', !isSelected && 'text-soft')}>
          {LOOKS[kind].mark}
          {canComment && kind !== 'note' && (
            <button
              type="button"
              tabIndex={-1}
              aria-label={`Comment on ${after ? `line ${after}` : `removed line ${before}`}`}
              className="absolute top-px left-0.75 grid size-4.5 place-items-center rounded bg-accent-fill text-on-accent opacity-0 group-hover/line:opacity-100 pointer-coarse:hidden phone:hidden"
            >
              <Plus />
            </button>
          )}
        </span>
      </span>
      <span
        className="min-h-5 min-w-0 flex-1 cursor-text pr-2 wrap-anywhere whitespace-pre-wrap select-text"
        onMouseDown={(event) => onPress(event, 'text')}
      >
        <LineText
          kind={kind}
          tokens={tokens && cut <= 0 ? tokens : [{ text: text.slice(0, LONGEST_LINE) }]}
          marks={marks}
        />
        {cut > 0 && <span className="font-sans text-warn"> … and {plural(cut, 'more character')}</span>}
      </span>
    </div>
  )
}
