import { clsx } from 'clsx'
import { Plus } from 'lucide-react'
import type { ReactElement } from 'react'
import { plural } from '@shared/text'
import { Revealed } from '../Revealed'
import type { Token } from './highlight'
import { LOOKS } from './lines'
import type { DiffLine } from './lines'

const LONGEST_LINE = 5000

interface Props {
  line: DiffLine
  numbers: (number | undefined)[]
  tokens?: Token[]
  hasCursor: boolean
  onPoint: () => void
  onComment?: () => void
}

/** One line of a long diff, across a row or on one side of it. */
export function LineCell({ line, numbers, tokens, hasCursor, onPoint, onComment }: Props): ReactElement {
  const { kind, text, before, after } = line
  const cut = text.length - LONGEST_LINE
  return (
    <div
      data-line={kind}
      onMouseDown={onPoint}
      className={clsx(
        'group/line relative flex min-w-0 flex-1 basis-0',
        LOOKS[kind].className,
        hasCursor && '-outline-offset-1 outline-accent group-focus/diff:outline',
      )}
    >
      {numbers.map((number, side) => (
        <span key={side} className="w-(--number-width) shrink-0 text-right text-faint">
          {number}
        </span>
      ))}
      <span className="relative w-6 shrink-0 text-center text-soft">
        {LOOKS[kind].mark}
        {onComment && kind !== 'note' && (
          <button
            type="button"
            tabIndex={-1}
            aria-label={`Comment on ${after ? `line ${after}` : `removed line ${before}`}`}
            className="absolute top-px left-0.75 grid size-4.5 place-items-center rounded bg-accent-fill text-on-accent opacity-0 group-hover/line:opacity-100"
            onClick={onComment}
          >
            <Plus />
          </button>
        )}
      </span>
      <span className="min-h-5 min-w-0 flex-1 cursor-text pr-2 wrap-anywhere whitespace-pre-wrap select-text">
        {(tokens && cut <= 0 ? tokens : [{ text: text.slice(0, LONGEST_LINE) }]).map(
          (token: Token, index) => (
            <span key={index} className={token.className}>
              <Revealed text={token.text} />
            </span>
          ),
        )}
        {cut > 0 && <span className="font-sans text-warn"> … and {plural(cut, 'more character')}</span>}
      </span>
    </div>
  )
}
