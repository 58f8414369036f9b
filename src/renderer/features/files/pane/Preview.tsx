import { useMemo, useRef } from 'react'
import type { ReactElement } from 'react'
import { KiB } from '@shared/limits'
import type { Task } from '@shared/model'
import { formatBytes } from '@shared/text'
import { useEngine } from '@/engine/store'
import type { Held } from '@/engine/store'
import { Empty } from '@/ui/Empty'
import { Markdown } from '@/ui/markdown/Markdown'
import { FileLinksContext } from '@/ui/markdown/file-links'
import type { FileLinks } from '@/ui/markdown/file-links'
import { linksIn } from '../links'
import { isMarkdown, linkedFrom } from '../paths'
import { Picture, loadImage } from './Picture'
import { scrollToHeading } from './headings'

/** Parsing more would freeze the window. */
const LONGEST_MARKDOWN = 256 * KiB

export const hasPreview = (path: string): boolean => isMarkdown(path) || /\.svg$/i.test(path)

/** A document's links and images are from its own folder. */
function linksOf(taskId: string, document: string): FileLinks {
  const links = linksIn(taskId)
  return {
    ...links,
    async locate(name) {
      const path = linkedFrom(document, name)
      return (path && (await links.locate(path))) ?? links.locate(name)
    },
    async image(name) {
      const [task, path] = [useEngine.getState().tasks[taskId], linkedFrom(document, name)]
      return task && path && (await loadImage(task, path)).source
    },
  }
}

const withFrontMatterAsCode = (text: string): string =>
  text.replace(/^---\n([^`]*?)\n---\n/, '```yaml\n$1\n```\n')

export function Preview({
  task,
  path,
  text,
}: {
  task: Held<Task>
  path: string
  text: string
}): ReactElement {
  const article = useRef<HTMLElement>(null)
  const links = useMemo(
    (): FileLinks => ({
      ...linksOf(task.id, path),
      showHeading: (anchor) => scrollToHeading(article.current, anchor),
    }),
    [task.id, path],
  )
  if (!isMarkdown(path)) {
    const source = `data:image/svg+xml,${encodeURIComponent(text.toWellFormed())}`
    return <Picture path={path} source={source} bytes={new Blob([text]).size} />
  }
  if (text.length > LONGEST_MARKDOWN)
    return (
      <Empty
        title="Too long to preview"
        text={`Markdown is shown up to ${formatBytes(LONGEST_MARKDOWN)}. Its source is all there.`}
      />
    )
  if (!text.trim()) return <Empty title="This file is empty" text="Switch to its source to write in it." />
  return (
    <div data-scroller tabIndex={0} className="h-full overflow-y-auto outline-none">
      <article ref={article} className="document mx-auto max-w-190 px-8 py-6 text-base phone:px-4">
        <FileLinksContext value={links}>
          <Markdown text={withFrontMatterAsCode(text)} />
        </FileLinksContext>
      </article>
    </div>
  )
}
