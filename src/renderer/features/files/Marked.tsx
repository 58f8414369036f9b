import type { ReactElement } from 'react'
import { Revealed } from '@/ui/Revealed'

interface Props {
  text: string
  isMarked: (index: number) => boolean
  className: string
}

/** Text in which some characters stand out. */
export function Marked({ text, isMarked, className }: Props): ReactElement {
  const starts = Array.from({ length: text.length }, (_, at) => at).filter(
    (at) => at === 0 || isMarked(at) !== isMarked(at - 1),
  )
  return (
    <>
      {starts.map((start, index) => (
        <span key={start} className={isMarked(start) ? className : undefined}>
          <Revealed text={text.slice(start, starts[index + 1])} />
        </span>
      ))}
    </>
  )
}
