import { clsx } from 'clsx'
import { GitCommitHorizontal, MessageSquare } from 'lucide-react'
import { useEffect, useState } from 'react'
import type { ReactElement } from 'react'
import type { Task } from '@shared/model'
import type { Scope } from '@shared/review'
import { plural } from '@shared/text'
import { engineOf } from '@/engine/connection'
import type { Held } from '@/engine/store'
import { runCommand } from '@/shell/commands/run'
import { Button } from '@/ui/Button'
import { Empty } from '@/ui/Empty'
import { Loading } from '@/ui/Loading'
import { Segmented } from '@/ui/Segmented'
import { attempt } from '@/ui/overlays'
import { isTouch, useIsKeyboardUp } from '@/ui/phone'
import { whenLookedAt } from '@/ui/window-focus'
import { AskButton } from '../findings/AskButton'
import { ReviewBar } from '../findings/ReviewBar'
import { isKept, isRunning, useFindings, useReviews } from '../findings/store'
import { CheckResult } from '../landing/CheckResult'
import { FileBrowser } from './FileBrowser'
import { LeftOut } from './LeftOut'
import { commentsOf, useComments } from './comment-store'
import { worthSending } from './comments'
import { SCOPES } from './scopes'
import { useReview } from './store'
import { useChanges } from './use-changes'

const NOTHING: Record<Scope, { title: string; text: string }> = {
  task: { title: 'No changes', text: 'What the agent edits appears here as it works.' },
  turn: { title: 'Nothing changed in the last turn', text: 'The files are as they were when it began.' },
  unseen: { title: 'You have seen it all', text: 'Nothing has changed since you last looked.' },
  uncommitted: { title: 'Nothing to commit', text: 'The files are as they are in the last commit.' },
}

export function ChangesTab({
  task,
  onShown,
}: {
  task: Held<Task>
  onShown: (tree: string) => void
}): ReactElement {
  const scope = useReview((state) => state.scope)
  const [looks, setLooks] = useState(0)
  const { value: changes, error, output } = useChanges(task, { scope }, looks)
  const own = useComments((all) => worthSending(commentsOf(task.id, all)).length)
  const findings = useFindings(task.id)
  const comments = own + findings.filter(isKept).length
  const reviews = useReviews(task.id)
  const asking = {
    isUnderWay: reviews.some(isRunning),
    isEmpty: scope === 'task' && changes?.files.length === 0,
  }
  // What a keyboard leaves of a phone's screen goes to the comment and its lines.
  const hiddenWhileTyping = useIsKeyboardUp() && 'hidden'
  // The other scopes leave some changes out.
  const seen = scope === 'task' || scope === 'unseen' ? changes?.to : undefined

  useEffect(() => {
    if (!seen) return undefined
    return whenLookedAt(() => onShown(seen))
  }, [seen, onShown])

  const shownTree = changes?.to
  useEffect(() => {
    useReview.setState({ shown: shownTree ? { taskId: task.id, to: shownTree } : undefined })
    return () => useReview.setState({ shown: undefined })
  }, [task.id, shownTree])

  async function markSeen(to: string): Promise<void> {
    await engineOf(task).call('review.markSeen', { taskId: task.id, to })
    setLooks((count) => count + 1)
  }

  return (
    <>
      <div
        className={clsx(
          '@container flex h-10 shrink-0 items-center gap-2 border-b px-2 text-xs whitespace-nowrap phone:h-auto phone:flex-wrap phone:gap-0 phone:py-1',
          hiddenWhileTyping,
        )}
      >
        <Segmented
          label="Compare"
          choices={SCOPES}
          value={scope}
          onChange={(next) => useReview.setState({ scope: next })}
        />
        <span className="flex-1" />
        {changes?.files.length ? (
          scope === 'unseen' ? (
            <Button look="quiet" onClick={() => attempt(() => markSeen(changes.to))}>
              Mark as seen
            </Button>
          ) : (
            <span className="truncate text-faint phone:hidden">
              {plural(changes.files.length + changes.moreFiles, 'file')}
            </span>
          )
        ) : null}
        {/* It would leave no room for Mark as seen. */}
        {scope !== 'unseen' && (
          <AskButton {...asking} className="phone:hidden" labelClassName="@max-lg:sr-only" />
        )}
      </div>
      <div className="max-h-[30%] shrink-0 overflow-y-auto">
        {reviews.toReversed().map((review) => (
          <ReviewBar key={review.id} task={task} review={review} changes={changes} />
        ))}
      </div>
      <LeftOut paths={changes?.leftOut}>
        Too large, unreadable or a repository of its own, and so not shown:
      </LeftOut>
      {!changes || error ? (
        <Loading error={error} output={output}>
          Reading the changes…
        </Loading>
      ) : changes.files.length === 0 ? (
        <Empty {...NOTHING[scope]} />
      ) : (
        <FileBrowser task={task} changes={changes} name={task.id} scope={scope} />
      )}
      <div
        className={clsx(
          'flex h-11 shrink-0 items-center gap-1.5 border-t bg-panel px-2 phone:h-auto phone:flex-wrap phone:gap-1 phone:px-1 phone:py-1',
          hiddenWhileTyping,
        )}
      >
        <CheckResult task={task} isStale={changes !== undefined && task.checked?.tree !== changes.to} />
        <AskButton {...asking} className="hidden phone:block" labelClassName="sr-only" />
        <span className="flex-1 phone:hidden" />
        <Button className="phone:ml-auto" onClick={() => runCommand('review.commit')}>
          <GitCommitHorizontal />
          <span className="phone:sr-only">Commit…</span>
        </Button>
        <Button
          look={comments > 0 ? 'primary' : 'plain'}
          refusal={
            comments > 0
              ? undefined
              : findings.length > 0
                ? 'Keep a finding first.'
                : isTouch()
                  ? 'Tap a line to comment.'
                  : 'Press + beside a line, or C on it, to comment.'
          }
          onClick={() => runCommand('review.send')}
        >
          <MessageSquare />
          <span className="phone:sr-only">
            Send {comments > 0 ? plural(comments, 'comment') : 'comments'}…
          </span>
          <span aria-hidden className="hidden phone:inline">
            Send {comments || ''}
          </span>
        </Button>
      </div>
    </>
  )
}
