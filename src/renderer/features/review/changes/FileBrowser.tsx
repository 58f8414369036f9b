import { useId, useMemo, useState } from 'react'
import type { CSSProperties, ReactElement } from 'react'
import type { Task } from '@shared/model'
import type { ChangedFile } from '@shared/review'
import { plural } from '@shared/text'
import { engineOf } from '@/engine/connection'
import type { Held } from '@/engine/store'
import { onKeys } from '@/ui/keys'
import { useFindings } from '../findings/store'
import { FileTree, TREE_ROW_HEIGHT } from './FileTree'
import { FileView } from './FileView'
import { toggleSplit, useReview } from './store'
import type { Changes } from './store'
import { treeRows } from './tree'

interface Props {
  task: Held<Task>
  changes: Changes
  /** Browsers with the same name open the same file. */
  name: string
  isUnderReview?: boolean
  /** Gives the tree room for this many rows, so that browsers side by side line up. */
  treeRowCount?: number
}

/** A tree of changed files and the diff of one: above each other, or side by side where there is room. */
export function FileBrowser({
  task,
  changes,
  name,
  isUnderReview,
  treeRowCount,
}: Props): ReactElement | null {
  const id = useId()
  const rows = useMemo(() => treeRows(changes.files), [changes.files])
  const files = rows.flatMap((row) => row.file ?? [])
  const wanted = useReview(({ opened }) => opened[name])
  const marks = useReview((state) => state.marks)
  const findings = useFindings(task.id)
  // A file that appears above it does not take the place of the one being read.
  const [shown, setShown] = useState<string>()
  const file =
    files.find(({ path }) => path === wanted) ?? files.find(({ path }) => path === shown) ?? files[0]
  if (file?.path !== shown) setShown(file?.path)
  if (!file) return null

  const markOf = ({ path }: ChangedFile): string => `${task.id} ${path}`
  const isViewed = (one: ChangedFile): boolean =>
    Boolean(isUnderReview) && (markOf(one) in marks ? marks[markOf(one)] === one.version : one.viewed)
  const focus = (selector: string): void =>
    document.getElementById(id)?.querySelector<HTMLElement>(selector)?.focus()

  function open(path: string | undefined): void {
    if (!path) return
    // The diff that has the keyboard is about to go.
    focus('[role=tree]')
    useReview.setState(({ opened }) => ({ opened: { ...opened, [name]: path } }))
  }
  const toggleViewed = async (): Promise<void> => {
    const version = isViewed(file) ? undefined : file.version
    await engineOf(task).call('review.markViewed', { taskId: task.id, path: file.path, version })
    useReview.setState((state) => ({ marks: { ...state.marks, [markOf(file)]: version ?? '' } }))
    if (version) open(files.slice(files.indexOf(file) + 1).find((other) => !isViewed(other))?.path)
  }
  const fileAction = (action: 'edit' | 'discard') => () =>
    isUnderReview && useReview.getState().fileActions?.[action]()

  return (
    <div id={id} className="@container flex min-h-0 flex-1 flex-col">
      <div
        className="flex min-h-0 flex-1 flex-col @4xl:flex-row"
        onKeyDown={onKeys({
          j: () => open(files[files.indexOf(file) + 1]?.path),
          k: () => open(files[files.indexOf(file) - 1]?.path),
          v: isUnderReview ? toggleViewed : undefined,
          e: fileAction('edit'),
          s: toggleSplit,
          Escape: () => focus('[role=tree]'),
        })}
      >
        <div
          className="flex h-(--tree-height) max-h-[32%] shrink-0 flex-col border-b py-1 @4xl:h-auto @4xl:max-h-none @4xl:w-64 @4xl:border-r @4xl:border-b-0"
          style={
            { '--tree-height': `${(treeRowCount ?? rows.length) * TREE_ROW_HEIGHT + 9}px` } as CSSProperties
          }
        >
          <FileTree
            rows={rows}
            opened={file.path}
            isViewed={isViewed}
            countFindings={({ path }) =>
              isUnderReview ? findings.filter((one) => one.path === path).length : 0
            }
            onOpen={open}
            onEnter={() => focus('[data-diff]')}
            onDelete={fileAction('discard')}
          />
          {changes.moreFiles > 0 && (
            <p className="px-3 pt-1 text-xs text-warn">{plural(changes.moreFiles, 'more file')} not listed</p>
          )}
        </div>
        <div className="flex min-h-0 min-w-0 flex-1 flex-col">
          <FileView
            key={file.path}
            task={task}
            changes={changes}
            file={file}
            review={isUnderReview ? { isViewed: isViewed(file), toggleViewed } : undefined}
          />
        </div>
      </div>
      {isUnderReview && (
        <p className="shrink-0 border-t px-3 py-1 text-xs text-faint phone:hidden short:hidden">
          J, K files · Enter goes in · N, P changes · C comments · V viewed · Del discards
        </p>
      )}
    </div>
  )
}
