import { clsx } from 'clsx'
import { memo, useMemo, useState } from 'react'
import type { ReactElement } from 'react'
import type { FileDiff } from '@shared/chat'
import { plural } from '@shared/text'
import { Revealed } from '../Revealed'
import { FileLink } from '../markdown/file-links'
import { LineText } from './LineText'
import { LOOKS, diffLines, isChange, lineNear } from './lines'
import type { DiffLine } from './lines'
import { wordMarker } from './words'

const NUMBER = 'w-9 shrink-0 pr-1.5 text-right whitespace-nowrap text-soft select-none'

interface Props extends FileDiff {
  /** The rest wait behind a button. */
  linesAtFirst?: number
}

/** The change to one file. Long lines wrap, so that nothing hides beyond the edge. */
export const DiffView = memo(function DiffView({ path, patch, linesAtFirst = 2000 }: Props): ReactElement {
  const lines = useMemo(() => diffLines(patch), [patch])
  const marksOf = useMemo(() => wordMarker(lines), [lines])
  const [isWhole, setWhole] = useState(false)
  const shown = isWhole ? lines : lines.slice(0, linesAtFirst)
  const count = (kind: DiffLine['kind']): number => lines.filter((line) => line.kind === kind).length
  const isNumbered = lines.some(({ before, after }) => before ?? after)

  return (
    <figure className="shrink-0 overflow-hidden rounded-md border bg-canvas font-mono text-xs [font-variant-ligatures:none]">
      <figcaption className="flex gap-2 border-b bg-panel px-3 py-1.5">
        <span className="mr-auto min-w-0 wrap-anywhere select-text">
          <FileLink named={{ name: path, line: lineNear(lines, lines.findIndex(isChange)) }}>
            <Revealed text={path} />
          </FileLink>
        </span>
        <span className="text-good">+{count('added')}</span>
        <span className="text-bad">−{count('removed')}</span>
      </figcaption>
      {shown.map(
        ({ kind, text, before, after }, index) =>
          (index > 0 || kind !== 'hunk') && (
            <div key={index} data-line={kind} className={clsx('flex leading-5', LOOKS[kind].className)}>
              {isNumbered && (
                <>
                  <span className={NUMBER}>{before}</span>
                  <span className={NUMBER}>{after}</span>
                </>
              )}
              <span className="w-6 shrink-0 text-center text-soft select-none">{LOOKS[kind].mark}</span>
              <span className="min-h-5 min-w-0 pr-3 wrap-anywhere whitespace-pre-wrap select-text">
                <LineText kind={kind} tokens={[{ text }]} marks={marksOf(index)} />
              </span>
            </div>
          ),
      )}
      {shown.length < lines.length && (
        <button
          type="button"
          className="h-7 w-full border-t font-sans text-soft hover:bg-hover"
          onClick={() => setWhole(true)}
        >
          Show {plural(lines.length - shown.length, 'more line')}
        </button>
      )}
    </figure>
  )
})
