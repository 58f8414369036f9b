import { Suspense, lazy } from 'react'
import type { ReactElement } from 'react'
import { splitBlocks } from './blocks'

// The parser and its grammars stay out of start-up.
const MarkdownBlock = lazy(() => import('./MarkdownBlock'))

export function Markdown({ text }: { text: string }): ReactElement {
  return (
    <div className="markdown">
      <Suspense fallback={<p className="whitespace-pre-wrap">{text}</p>}>
        {splitBlocks(text).map((block, index) => (
          <MarkdownBlock key={index} text={block} />
        ))}
      </Suspense>
    </div>
  )
}
