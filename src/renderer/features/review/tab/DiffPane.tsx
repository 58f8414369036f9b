import { useCallback, useEffect, useLayoutEffect, useMemo, useRef } from 'react'
import type { ReactElement } from 'react'
import type { Task } from '@shared/model'
import { plural } from '@shared/text'
import { hasCheckout } from '@/engine/checkout'
import { useEngine } from '@/engine/store'
import type { Held } from '@/engine/store'
import { LostBar } from '@/features/hosts/LostBar'
import { runCommand } from '@/shell/commands/run'
import type { PaneProps, TabOf } from '@/shell/feature'
import { updateTab } from '@/shell/layout/layout'
import { panes } from '@/shell/layout/pane-controls'
import { dropTab } from '@/shell/navigation'
import { changeLayout } from '@/shell/store'
import { Button } from '@/ui/Button'
import { Empty } from '@/ui/Empty'
import { Loading } from '@/ui/Loading'
import { Segmented } from '@/ui/Segmented'
import { onKeys } from '@/ui/keys'
import { toast, useOverlays } from '@/ui/overlays'
import { copySelection } from '@/ui/selection'
import { focusUnasked } from '@/ui/unasked-focus'
import { FileDiffs } from '../changes/FileDiffs'
import { ViewOptions } from '../changes/ViewOptions'
import { commentsOf, useComments } from '../changes/comment-store'
import { worthSending } from '../changes/comments'
import { diffKeys } from '../changes/diff-keys'
import { SCOPES } from '../changes/scopes'
import type { FileActions } from '../changes/store'
import { useChanges } from '../changes/use-changes'
import { isKept, useFindings, useFollowedReviews } from '../findings/store'

function Diff({ task, tab }: { task: Held<Task>; tab: TabOf<'diff'> }): ReactElement {
  const { path, scope } = tab
  const { value: changes, error, output } = useChanges(task, { scope })
  const actions = useRef<FileActions>(null)
  const file =
    changes?.files.find((one) => one.path === path) ?? changes?.files.find((one) => one.oldPath === path)
  const files = useMemo(() => (file ? [file] : []), [file])
  const comments =
    useComments((all) => worthSending(commentsOf(task.id, all)).length) +
    useFindings(task.id).filter(isKept).length
  useFollowedReviews(task)

  return (
    <div className="flex min-h-0 flex-1 flex-col" onKeyDown={(event) => onKeys(diffKeys(actions))(event)}>
      <div className="flex min-h-10 shrink-0 flex-wrap items-center justify-end gap-x-2 gap-y-1 border-b px-2 py-1 text-xs whitespace-nowrap">
        <div className="mr-auto max-w-full overflow-x-auto">
          <Segmented
            label="Compare"
            choices={SCOPES}
            value={scope}
            onChange={(next) => changeLayout((layout) => updateTab(layout, { ...tab, scope: next }))}
          />
        </div>
        {comments > 0 && (
          <Button look="primary" onClick={() => runCommand('review.send')}>
            Send {plural(comments, 'comment')}…
          </Button>
        )}
        <ViewOptions isOfOneFile />
      </div>
      {!changes || error ? (
        <Loading error={error} output={output}>
          Reading the changes…
        </Loading>
      ) : file ? (
        <FileDiffs key={file.path} ref={actions} {...{ task, changes, files }} current={file} review={{}} />
      ) : (
        <Empty
          title={changes.moreFiles > 0 ? 'Not among the listed files' : 'No changes'}
          text={
            changes.moreFiles > 0
              ? `So many files have changed that ${path} may be left out.`
              : `${path} has no changes in this comparison.`
          }
        >
          <Button onClick={() => dropTab(tab)}>Close tab</Button>
        </Empty>
      )}
    </div>
  )
}

/** One file's diff among the panes. */
export function DiffPane({ tab, isFocused }: PaneProps<TabOf<'diff'>>): ReactElement {
  const task = useEngine(({ tasks }) => tasks[tab.taskId])
  const canRead = useEngine((state) => hasCheckout(task, state))
  const hasDialog = useOverlays(({ dialog }) => dialog !== undefined)
  const root = useRef<HTMLElement>(null)
  const focus = useCallback(
    () => (root.current?.querySelector<HTMLElement>('[data-diff]') ?? root.current)?.focus(),
    [],
  )

  useLayoutEffect(() => {
    panes.set(tab.id, {
      focus,
      copy: copySelection,
      paste: () => Promise.resolve(),
      find: () => toast('A diff cannot be searched. Open its file to search that.'),
    })
    return () => void panes.delete(tab.id)
  }, [tab.id, focus])
  useEffect(() => {
    if (!isFocused || hasDialog || root.current?.contains(document.activeElement)) return undefined
    return focusUnasked(focus)
  }, [isFocused, hasDialog, focus])

  return (
    <section
      ref={root}
      aria-label={`Changes to ${tab.path}`}
      tabIndex={-1}
      data-diff-holder
      className="flex h-full flex-col bg-canvas outline-none"
    >
      {task?.isStale && <LostBar host={task.host} consequence="This diff is out of date." />}
      {task && canRead ? (
        <Diff {...{ task, tab }} />
      ) : (
        <Empty title="No diff just now" text="The task’s files cannot be read at the moment." />
      )}
    </section>
  )
}
