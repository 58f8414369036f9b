import { createContext, use, useEffect, useState } from 'react'
import type { ReactElement, ReactNode } from 'react'
import { attempt } from '../overlays'
import { useLoaded } from '../use-loaded'
import { findMentions } from './mentions'
import type { Named } from './mentions'

/** How the files that a text names are reached. */
export interface FileLinks {
  /** The file's path, if there is such a file. */
  locate(name: string): Promise<string | undefined>
  open(path: string, place: Omit<Named, 'name'>): void
  /** Tells when files may have come, until what it returns is called. */
  onNewFiles(listener: () => void): () => void
  /** Goes to a heading of the same text. Without this, a link to one is not a link. */
  showHeading?: (anchor: string) => void
  /** A `data:` address. Without this, images are links. */
  image?(name: string): Promise<string | undefined>
}

/** Without it, names stay text. */
export const FileLinksContext = createContext<FileLinks | undefined>(undefined)

/** A link only once the file is known to be there. */
export function FileLink({ named, children }: { named: Named; children: ReactNode }): ReactElement {
  const links = use(FileLinksContext)
  const [looks, setLooks] = useState(0)
  const { value: path } = useLoaded(`${looks} ${named.name}`, async () => links?.locate(named.name))
  // An agent names a file before it makes it.
  useEffect(() => (path ? undefined : links?.onNewFiles(() => setLooks((count) => count + 1))), [links, path])
  if (!path) return <span>{children}</span>
  const open = (): void => attempt(() => links?.open(path, named))
  return (
    <a
      href="#"
      title={`Open ${path}${named.line ? ` at line ${named.line}` : ''}`}
      draggable={false}
      className="cursor-pointer text-accent underline decoration-accent/40 underline-offset-2"
      onClick={(event) => {
        event.preventDefault()
        open()
      }}
    >
      {children}
    </a>
  )
}

/** Plain text, in which the names of files are links. */
export function WithFileLinks({ text }: { text: string }): ReactNode {
  const mentions = use(FileLinksContext) ? findMentions(text) : []
  return (
    <>
      {mentions.flatMap((mention, index) => [
        text.slice(mentions[index - 1]?.end, mention.start),
        <FileLink key={mention.start} named={mention}>
          {text.slice(mention.start, mention.end)}
        </FileLink>,
      ])}
      {text.slice(mentions.at(-1)?.end)}
    </>
  )
}
