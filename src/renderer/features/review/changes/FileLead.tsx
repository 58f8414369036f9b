import type { ReactElement, ReactNode } from 'react'
import type { Task } from '@shared/model'
import type { ChangedFile } from '@shared/review'
import type { Held } from '@/engine/store'
import { Button } from '@/ui/Button'
import { Loading } from '@/ui/Loading'
import { Notice } from '@/ui/Notice'
import { Pictures } from './Pictures'
import { isPicture } from './sections'
import { toggleWhitespace } from './store'
import type { Changes } from './store'
import type { FileDiff, LoadedDiff } from './use-file-diffs'

interface Props {
  task: Held<Task>
  changes: Changes
  file: ChangedFile
  loaded: LoadedDiff | undefined
  /** Kept free while the diff is being read. */
  height?: number
  /** No other file is shown. */
  isAlone: boolean
  isExpanded: boolean
  onShowLarge: () => void
  onRetry: () => void
}

const WITHHELD: Record<NonNullable<FileDiff['withheld']>, { title: string; text: string }> = {
  binary: { title: 'Binary file', text: 'It has no lines to compare.' },
  large: { title: 'Large diff', text: 'It is loaded only when you ask.' },
  huge: { title: 'Too large to show', text: 'Open it in your editor instead.' },
}

function withoutLines({ status }: ChangedFile, note: string | undefined): { title: string; text: string } {
  if (status === 'renamed') return { title: 'Renamed', text: note ?? 'Its content is the same.' }
  if (status === 'modified') return { title: 'No lines changed', text: note ?? '' }
  return { title: 'Empty file', text: `It was ${status}.` }
}

function Instead({
  title,
  text,
  children,
}: {
  title: string
  text: string
  children?: ReactNode
}): ReactElement {
  return (
    <div className="flex min-h-22 flex-wrap items-center justify-center gap-x-4 gap-y-2 px-3 py-4 text-center">
      <p className="text-soft">
        <strong className="block font-medium text-ink">{title}</strong>
        {text}
      </p>
      {children}
    </div>
  )
}

/** What stands above a file's lines, or in their place. */
export function FileLead({
  task,
  changes,
  file,
  loaded,
  height,
  isAlone,
  isExpanded,
  onShowLarge,
  onRetry,
}: Props): ReactElement {
  const { diff, error } = loaded ?? {}

  function body(): ReactNode {
    if (error)
      return (
        <div className="flex items-center gap-2 p-3">
          <Notice kind="error" className="flex-1">
            {error}
          </Notice>
          <Button onClick={onRetry}>Retry</Button>
        </div>
      )
    if (!diff)
      return (
        <div style={{ height }}>
          <Loading>Reading the diff…</Loading>
        </div>
      )
    const { lines, withheld, note, ignoreWhitespace, text } = diff
    const isWhitespace = ignoreWhitespace && lines.length === 0 && file.added + file.removed > 0
    const isTooLarge = isExpanded && text?.length === 0 && lines.length > 0
    const notes = [
      lines.length > 0 || isPicture(file) ? note : undefined,
      isTooLarge && 'The file is too large to show more of it.',
    ].filter(Boolean)
    const instead = withheld ? (
      <Instead {...WITHHELD[withheld]}>
        {withheld === 'large' && <Button onClick={onShowLarge}>Show diff</Button>}
      </Instead>
    ) : isWhitespace ? (
      <Instead title="Only whitespace changed" text={note ?? 'You are ignoring that.'}>
        <Button onClick={toggleWhitespace}>Show whitespace changes</Button>
      </Instead>
    ) : (
      <Instead {...withoutLines(file, note)} />
    )
    return (
      <>
        {isPicture(file) && <Pictures {...{ task, changes, file }} fills={isAlone && lines.length === 0} />}
        {notes.length > 0 && <p className="border-b px-3 py-1.5 text-xs text-soft">{notes.join(' ')}</p>}
        {lines.length === 0 && (!isPicture(file) || isWhitespace || withheld === 'large') && instead}
      </>
    )
  }
  return <div className="min-w-0 flex-1 font-sans text-sm">{body()}</div>
}
