import type { ReactElement, RefObject } from 'react'
import type { AgentRequest } from '@shared/requests'
import { Notice } from '@/ui/Notice'
import { Revealed } from '@/ui/Revealed'
import { DiffView } from '@/ui/diff/DiffView'
import { Markdown } from '@/ui/markdown/Markdown'

interface Props {
  request: AgentRequest
  commandBox: RefObject<HTMLPreElement | null>
}

/** All that a request asks for. */
export function RequestDetails({ request, commandBox }: Props): ReactElement {
  const { title, command, input, text, diffs, isCut } = request
  return (
    <>
      <h2 className="text-base font-semibold wrap-anywhere select-text">
        <Revealed text={title} />
      </h2>
      {isCut && (
        <Notice kind="warning">
          This request is too large to show whole. An answer covers the rest as well.
        </Notice>
      )}
      {command && (
        <pre ref={commandBox} className="verbatim">
          <Revealed text={command} />
        </pre>
      )}
      {input && (
        <pre className="verbatim">
          <Revealed text={input} />
        </pre>
      )}
      {text && (
        <div className="text-soft">
          <Markdown text={text} />
        </div>
      )}
      {diffs?.map((diff, index) => (
        <DiffView key={index} {...diff} />
      ))}
    </>
  )
}
