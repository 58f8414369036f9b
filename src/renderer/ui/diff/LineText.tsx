import type { ReactElement } from 'react'
import { Revealed } from '../Revealed'
import type { Token } from './highlight'
import { LOOKS } from './lines'
import type { DiffLine } from './lines'
import { withMarks } from './words'
import type { Span } from './words'

interface Props {
  kind: DiffLine['kind']
  tokens: Token[]
  marks: Span[]
}

/** A changed word has no syntax colour, which would be hard to read on its stronger ground. */
export function LineText({ kind, tokens, marks }: Props): ReactElement {
  return (
    <>
      {withMarks(tokens, marks).map(({ text, className, isMarked }, index) =>
        isMarked ? (
          <mark key={index} className={`rounded-xs box-decoration-clone py-px text-ink ${LOOKS[kind].word}`}>
            <Revealed text={text} />
          </mark>
        ) : (
          <span key={index} className={className}>
            <Revealed text={text} />
          </span>
        ),
      )}
    </>
  )
}
