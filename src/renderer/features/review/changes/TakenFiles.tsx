import { clsx } from 'clsx'
import type { ReactElement } from 'react'
import type { Task } from '@shared/model'
import { plural, someOf } from '@shared/text'
import { UnsavedNotice } from '@/features/files/UnsavedNotice'
import { Button } from '@/ui/Button'
import { ChangeSize } from '@/ui/ChangeSize'
import { Notice } from '@/ui/Notice'
import type { Taken } from './use-taken'

const MOST_LISTED = 200
const NAMED = 5

/** The files that a dialog's action takes. One that changes meanwhile has to be agreed to. */
export function TakenFiles({ task, taken }: { task: Task; taken: Taken }): ReactElement | null {
  const { value, error, output, hasChanged, changed, acceptChanges, include } = taken
  if (error)
    return (
      <Notice kind="error" output={output}>
        {error}
      </Notice>
    )
  if (!value) return <p className="text-xs text-faint">Reading the changes…</p>
  const { files, moreFiles, leftOut } = value
  const unlisted = Math.max(0, files.length - MOST_LISTED) + moreFiles
  return (
    <>
      <ul
        aria-label="Files"
        tabIndex={0}
        className="max-h-32 shrink-0 overflow-y-auto rounded-md border bg-panel px-3 py-1.5 text-xs leading-5"
      >
        {files.slice(0, MOST_LISTED).map(({ path, status, added, removed }) => (
          <li key={path} className="flex items-baseline gap-2">
            <span
              title={path}
              className={clsx('min-w-0 flex-1 truncate font-mono', changed.includes(path) && 'font-semibold')}
            >
              {path}
            </span>
            {status !== 'modified' && <span className="text-faint">{status}</span>}
            {added + removed > 0 && <ChangeSize changes={{ files: 1, added, removed }} />}
          </li>
        ))}
        {leftOut.map((path) => (
          <li key={path} className="flex gap-2">
            <span title={path} className="min-w-0 flex-1 truncate font-mono">
              {path}
            </span>
            <span className="text-faint">not in the review</span>
          </li>
        ))}
        {unlisted > 0 && <li className="text-faint">and {plural(unlisted, 'more file')}</li>}
        {files.length + leftOut.length === 0 && <li className="text-faint">No file has changed.</li>}
      </ul>
      <UnsavedNotice task={task} onSaved={include} />
      {hasChanged && (
        <Notice kind="warning">
          <div className="flex items-start gap-2">
            <p className="min-w-0 flex-1">
              {changed.length > 0 ? someOf(changed, NAMED) : 'Its files'} changed after you last looked.
            </p>
            <Button className="h-6!" onClick={acceptChanges}>
              Include
            </Button>
          </div>
        </Notice>
      )}
    </>
  )
}
