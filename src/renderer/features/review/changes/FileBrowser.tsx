import { clsx } from 'clsx'
import { useId, useMemo, useRef, useState } from 'react'
import type { CSSProperties, ReactElement } from 'react'
import type { Task } from '@shared/model'
import type { ChangedFile, Scope } from '@shared/review'
import { plural } from '@shared/text'
import type { Held } from '@/engine/store'
import { onKeys } from '@/ui/keys'
import { useIsKeyboardUp } from '@/ui/phone'
import { useFindings } from '../findings/store'
import { FileDiffs } from './FileDiffs'
import { FileTree, TREE_ROW_HEIGHT } from './FileTree'
import { diffKeys } from './diff-keys'
import { toggleAllFiles, useReview } from './store'
import type { Changes, FileActions } from './store'
import { treeRows } from './tree'
import { useViewed } from './use-viewed'

interface Props {
  task: Held<Task>
  changes: Changes
  /** Browsers with the same name open the same file. */
  name: string
  /** Given for the changes that are under review. */
  scope?: Scope
  /** Gives the tree room for this many rows, so that browsers side by side line up. */
  treeRowCount?: number
}

/** A tree of changed files and the diff of one or all: above each other, or side by side where there is room. */
export function FileBrowser({ task, changes, name, scope, treeRowCount }: Props): ReactElement | null {
  const id = useId()
  const rows = useMemo(() => treeRows(changes.files), [changes.files])
  const files = useMemo(() => rows.flatMap((row) => row.file ?? []), [rows])
  const wanted = useReview(({ opened }) => opened[name])
  const showsAll = useReview((state) => state.showsAllFiles)
  const findings = useFindings(task.id)
  const viewed = useViewed(task)
  const isKeyboardUp = useIsKeyboardUp()
  const actions = useRef<FileActions>(null)
  // A file that appears above it does not take the place of the one being read, and its neighbour does when it goes.
  const [shown, setShown] = useState({ path: '', index: 0 })
  const file =
    files.find(({ path }) => path === wanted) ??
    files.find(({ path }) => path === shown.path) ??
    files[Math.min(shown.index, files.length - 1)]
  const alone = useMemo(() => (file ? [file] : []), [file])
  if (!file) return null
  const index = files.indexOf(file)
  if (file.path !== shown.path || index !== shown.index) setShown({ path: file.path, index })

  const isViewed = (one: ChangedFile): boolean => scope !== undefined && viewed.has(one)
  const focus = (selector: string): void =>
    document.getElementById(id)?.querySelector<HTMLElement>(selector)?.focus({ preventScroll: true })
  const follow = (path: string): void =>
    useReview.setState(({ opened }) => ({ opened: { ...opened, [name]: path } }))
  /** Before whatever has the keyboard goes. */
  const keepKeyboard = (): void =>
    focus(showsAll && !document.activeElement?.matches('[role=tree]') ? '[data-diff]' : '[role=tree]')

  function open(path: string | undefined): void {
    if (!path) return
    keepKeyboard()
    follow(path)
  }

  return (
    <div id={id} className="@container flex min-h-0 flex-1 flex-col">
      <div
        className="flex min-h-0 flex-1 flex-col @4xl:flex-row"
        onKeyDown={(event) =>
          onKeys({
            ...diffKeys(actions),
            j: () => open(files[index + 1]?.path),
            k: () => open(files[index - 1]?.path),
            a() {
              focus('[role=tree]')
              toggleAllFiles()
            },
            Escape: () => focus('[role=tree]'),
          })(event)
        }
      >
        <div
          className={clsx(
            'flex h-(--tree-height) max-h-[32%] shrink-0 flex-col border-b py-1 @4xl:h-auto @4xl:max-h-none @4xl:w-64 @4xl:border-r @4xl:border-b-0 phone:max-h-[24%]',
            isKeyboardUp && 'hidden',
          )}
          style={
            { '--tree-height': `${(treeRowCount ?? rows.length) * TREE_ROW_HEIGHT + 9}px` } as CSSProperties
          }
        >
          <FileTree
            rows={rows}
            opened={file.path}
            isViewed={isViewed}
            countFindings={({ path }) => (scope ? findings.filter((one) => one.path === path).length : 0)}
            onOpen={follow}
            onEnter={() => focus('[data-diff]')}
            onDelete={() => actions.current?.discard?.()}
            onOpenTab={() => actions.current?.openTab?.()}
          />
          {changes.moreFiles > 0 && (
            <p className="px-3 pt-1 text-xs text-warn">{plural(changes.moreFiles, 'more file')} not listed</p>
          )}
        </div>
        <FileDiffs
          key={showsAll ? '' : file.path}
          ref={actions}
          {...{ task, changes }}
          files={showsAll ? files : alone}
          current={file}
          onCurrent={follow}
          canFold={showsAll}
          review={
            scope && {
              scope,
              onViewed: (one) =>
                open(
                  files
                    .slice(files.findIndex(({ path }) => path === one.path) + 1)
                    .find((other) => !isViewed(other))?.path,
                ),
              onLeaving: files.length > 1 ? keepKeyboard : () => focus('[role=tree]'),
            }
          }
        />
      </div>
      {scope && (
        <p className="shrink-0 truncate border-t px-3 py-1 text-xs text-faint phone:hidden short:hidden">
          J, K files · N, P changes · Shift+↓ selects · C comments · V viewed · Del discards
        </p>
      )}
    </div>
  )
}
