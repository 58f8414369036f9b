import { Component, memo, use } from 'react'
import type { ReactElement, ReactNode } from 'react'
import type { Components, ExtraProps, Options } from 'react-markdown'
import { isOpenableLink } from '@shared/desktop'
import { CopyButton } from '../CopyButton'
import { desktop } from '../desktop'
import { attempt } from '../overlays'
import { useLoaded } from '../use-loaded'
import { FileLink, FileLinksContext, WithFileLinks } from './file-links'
import { findMentions, namedBy } from './mentions'
import ReactMarkdown from 'react-markdown'
import rehypeHighlight from 'rehype-highlight'
import remarkGfm from 'remark-gfm'

const LONGEST_HIGHLIGHTED = 30_000

type SyntaxNode = NonNullable<ExtraProps['node']>['children'][number]

const textOf = (node: SyntaxNode): string =>
  node.type === 'element' ? node.children.map(textOf).join('') : node.value

function Link({ href = '', children }: { href?: string; children?: ReactNode }): ReactElement {
  const links = use(FileLinksContext)
  const named = links && namedBy(href)
  if (named) return <FileLink named={named}>{children}</FileLink>
  const showHeading = /^#./.test(href) ? links?.showHeading : undefined
  if (!showHeading && !isOpenableLink(href)) return <span title={href}>{children}</span>
  return (
    <a
      href={href}
      title={href}
      draggable={false}
      onClick={(event) => {
        event.preventDefault()
        attempt(() => (showHeading ? showHeading(href.slice(1)) : desktop.openLink(href)))
      }}
    >
      {children}
    </a>
  )
}

/** Loading an image would tell its server, and its address can carry anything that the agent has read. So only a task's own are shown. */
function Image({ src = '', alt }: { src?: string; alt?: string }): ReactElement {
  const links = use(FileLinksContext)
  const { value } = useLoaded(src, async () => {
    const named = namedBy(src)
    return named && links?.image?.(named.name)
  })
  if (value) return <img src={value} alt={alt ?? ''} className="inline-block" />
  return <Link href={src}>[Image{alt && `: ${alt}`}]</Link>
}

/** Wraps each piece of text that may name a file in a `data` element, which Markdown itself never makes. */
function markMentions(parent: { children: SyntaxNode[] }): void {
  parent.children = parent.children.map((node) => {
    if (node.type === 'element' && node.tagName !== 'a') markMentions(node)
    if (node.type !== 'text' || findMentions(node.value).length === 0) return node
    return { type: 'element', tagName: 'data', properties: {}, children: [node] }
  })
}

const COMPONENTS: Components = {
  a: Link,
  img: Image,
  data: ({ node }) => <WithFileLinks text={node ? textOf(node) : ''} />,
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
const PLAIN: Options['rehypePlugins'] = [() => markMentions]
const HIGHLIGHTING: Options['rehypePlugins'] = [() => highlight, ...PLAIN]
/** `Link` and `Image` judge every address, and `a.ts:12` would otherwise pass for an unknown scheme. */
const asWritten = (address: string): string => address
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
        rehypePlugins={text.length > LONGEST_HIGHLIGHTED ? PLAIN : HIGHLIGHTING}
        urlTransform={asWritten}
      >
        {text}
      </ReactMarkdown>
    </PlainOnError>
  )
})
