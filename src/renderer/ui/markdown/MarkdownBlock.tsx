import { Component, memo } from 'react'
import type { ReactElement, ReactNode } from 'react'
import type { Components, ExtraProps, Options } from 'react-markdown'
import { isOpenableLink } from '@shared/desktop'
import { CopyButton } from '../CopyButton'
import { desktop } from '../desktop'
import { attempt } from '../overlays'
import ReactMarkdown from 'react-markdown'
import rehypeHighlight from 'rehype-highlight'
import remarkGfm from 'remark-gfm'

const LONGEST_HIGHLIGHTED = 30_000

type SyntaxNode = NonNullable<ExtraProps['node']>['children'][number]

const textOf = (node: SyntaxNode): string =>
  node.type === 'element' ? node.children.map(textOf).join('') : node.value

function Link({ href = '', children }: { href?: string; children?: ReactNode }): ReactElement {
  if (!isOpenableLink(href)) return <span title={href}>{children}</span>
  return (
    <a
      href={href}
      title={href}
      draggable={false}
      onClick={(event) => {
        event.preventDefault()
        attempt(() => desktop.openLink(href))
      }}
    >
      {children}
    </a>
  )
}

const COMPONENTS: Components = {
  a: Link,
  // Loading an image would tell its server, and its address can carry anything that the agent has read.
  img: ({ src, alt }) => <Link href={src}>[Image{alt && `: ${alt}`}]</Link>,
  input: ({ checked }) => <input type="checkbox" aria-label="Done" checked={checked} disabled />,
  pre: ({ node, children }) => (
    <div className="group/code relative">
      <pre tabIndex={0}>{children}</pre>
      <CopyButton
        label="Copy code"
        text={node ? textOf(node).replace(/\n$/, '') : ''}
        className="absolute top-1.5 right-1.5 bg-panel opacity-0 group-hover/code:opacity-100 focus-visible:opacity-100 phone:hidden"
      />
    </div>
  ),
  table: ({ children }) => (
    <div tabIndex={0} className="overflow-x-auto">
      <table>{children}</table>
    </div>
  ),
}

// Made once: the plug-in would otherwise register every grammar for each block.
const highlight = rehypeHighlight()
const HIGHLIGHTING: Options['rehypePlugins'] = [() => highlight]
const GFM = [remarkGfm]

/** Markdown that is nested deeply enough overflows the parser's stack. */
class PlainOnError extends Component<{ text: string; children: ReactNode }, { hasFailed: boolean }> {
  override state = { hasFailed: false }

  static getDerivedStateFromError(): { hasFailed: boolean } {
    return { hasFailed: true }
  }

  override render(): ReactNode {
    return this.state.hasFailed ? (
      <p className="whitespace-pre-wrap">{this.props.text}</p>
    ) : (
      this.props.children
    )
  }
}

/** HTML in the text is shown as text, since no plug-in here parses it. */
export default memo(function MarkdownBlock({ text }: { text: string }): ReactElement {
  return (
    <PlainOnError text={text}>
      <ReactMarkdown
        components={COMPONENTS}
        remarkPlugins={GFM}
        rehypePlugins={text.length > LONGEST_HIGHLIGHTED ? undefined : HIGHLIGHTING}
      >
        {text}
      </ReactMarkdown>
    </PlainOnError>
  )
})
