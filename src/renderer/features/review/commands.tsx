import type { Task } from '@shared/model'
import type { Scope } from '@shared/review'
import { hasCheckout } from '@/engine/checkout'
import { engineOf } from '@/engine/connection'
import { isHere } from '@/engine/host-names'
import type { Held } from '@/engine/store'
import { isLanding } from '@/engine/task-look'
import { undoLast, useUndos } from '@/features/tasks/undo'
import { given, taskThat } from '@/shell/commands/resolvers'
import type { Commands, Resolver } from '@/shell/feature'
import { activateTab, activeTabIds } from '@/shell/navigation'
import { currentLayout } from '@/shell/store'
import { openDialog, toast } from '@/ui/overlays'
import { CommentsDialog } from './changes/CommentsDialog'
import { CommitDialog } from './changes/CommitDialog'
import { fileActions } from './changes/command-target'
import { commentsOf } from './changes/comment-store'
import { worthSending } from './changes/comments'
import { REVIEW_ID, focusReview, isReviewFocused, showReview, toggleReview, toggleWide } from './changes/show'
import { toggleAllFiles, toggleSplit, toggleWhitespace } from './changes/store'
import type { FileActions } from './changes/store'
import { showConflicts } from './conflicts/ConflictsDialog'
import { conflictsOf } from './conflicts/store'
import { AskDialog } from './findings/AskDialog'
import { FindingsDialog } from './findings/FindingsDialog'
import { cancelReview, findingsOf, isKept, isRunning, reviewsOf } from './findings/store'
import { hasOpenPull } from './github/describe'
import { loopModeOf, setLoop } from './github/loop'
import type { LoopMode } from './github/loop'
import { isOnGitHub } from './github/status'
import { askToLand } from './landing/LandDialog'
import { canLand, canSendFailure } from './landing/describe'
import * as github from './github/actions'
import * as landing from './landing/actions'

/** Applies to a task that has a checkout, and `fits`. */
export const forTask = (
  run: (task: Held<Task>) => unknown,
  fits: (task: Held<Task>) => unknown = () => true,
): Resolver =>
  given(
    taskThat((task) => hasCheckout(task) && fits(task)),
    run,
  )

const review = (scope: Scope): Resolver => forTask((task) => showReview(task, 'changes', scope))

const switchLoop = (mode: LoopMode): Resolver =>
  forTask(
    (task) => setLoop(task, mode).then(() => showReview(task, 'pull')),
    (task) => hasOpenPull(task) && loopModeOf(task) !== mode,
  )

const isReviewShown = (): boolean => document.getElementById(REVIEW_ID) !== null
const isDiffShown = (): boolean => isReviewShown() || document.querySelector('[data-diff]') !== null
const onFile =
  (name: keyof FileActions): Resolver =>
  () =>
    fileActions()?.[name]
const canHavePull = ({ worktree, projectId }: Task): boolean => Boolean(worktree) && isOnGitHub(projectId)

const isBeingReviewed = ({ id }: Task): boolean => reviewsOf(id).some(isRunning)

/** The review, while it is shown, comes after the last pane. */
const goThroughReview: Resolver = () => {
  const tabs = activeTabIds()
  const [first] = tabs
  if (!first || !isReviewShown()) return undefined
  if (isReviewFocused()) return () => activateTab(first)
  return currentLayout().focused === tabs.at(-1) ? focusReview : undefined
}

function showFindings(task: Held<Task>): void {
  const latest = reviewsOf(task.id).findLast(({ hasReply }) => hasReply)
  if (latest) openDialog(<FindingsDialog task={task} review={latest} />)
}

async function saveCheckpoint(task: Held<Task>): Promise<void> {
  await engineOf(task).call('checkpoints.create', { taskId: task.id })
  toast('Saved a checkpoint.')
}

/** The commands that lead from a task's changes to a merged branch. */
export const REVIEW_COMMANDS = {
  'go.nextPane': goThroughReview,
  'view.review': forTask(toggleReview),
  'review.task': review('task'),
  'review.turn': review('turn'),
  'review.unseen': review('unseen'),
  'review.uncommitted': review('uncommitted'),
  'review.split': () => (isDiffShown() ? toggleSplit : undefined),
  'review.allFiles': () => (isDiffShown() ? toggleAllFiles : undefined),
  'review.whitespace': () => (isDiffShown() ? toggleWhitespace : undefined),
  'review.wholeFile': onFile('toggleWhole'),
  'review.open': onFile('open'),
  'review.openTab': onFile('openTab'),
  'review.wide': forTask(toggleWide, isReviewShown),
  'review.viewed': onFile('toggleViewed'),
  'review.edit': onFile('edit'),
  'review.discard': onFile('discard'),
  'review.ask': forTask(
    (task) => openDialog(<AskDialog task={task} />),
    (task) => !isBeingReviewed(task),
  ),
  'review.cancel': forTask(cancelReview, isBeingReviewed),
  'review.findings': forTask(showFindings, ({ id }) => reviewsOf(id).some(({ hasReply }) => hasReply)),
  'review.send': forTask(
    (task) => openDialog(<CommentsDialog task={task} />),
    ({ id }) => worthSending(commentsOf(id)).length || findingsOf(id).some(isKept),
  ),
  'review.commit': forTask((task) => openDialog(<CommitDialog task={task} />)),
  'review.undo': forTask(undoLast, ({ id }) => useUndos.getState()[id]?.length),
  'task.editor': forTask(
    (task) => engineOf(task).call('review.openInEditor', { taskId: task.id }),
    ({ host }) => isHere(host),
  ),

  'checkpoints.show': forTask((task) => showReview(task, 'checkpoints')),
  'checkpoints.create': forTask(saveCheckpoint),
  'conflicts.show': forTask(showConflicts, (task) => conflictsOf(task).length),

  'landing.check': forTask(landing.runCheck),
  'landing.start': forTask(askToLand, canLand),
  'landing.cancel': forTask(landing.cancelLanding, isLanding),
  'landing.sendFailure': forTask(landing.sendFailure, canSendFailure),

  'github.show': forTask((task) => showReview(task, 'pull'), canHavePull),
  'github.open': forTask(github.askToOpenPull, (task) => canHavePull(task) && !hasOpenPull(task)),
  'github.failures': forTask(
    (task) => github.forward(task, 'failures'),
    ({ pull }) => pull?.checks === 'failing',
  ),
  'github.comments': forTask((task) => github.forward(task, 'comments'), hasOpenPull),
  'github.fix': switchLoop('fix'),
  'github.mergeWhenGreen': switchLoop('merge'),
  'github.stopLoop': switchLoop('off'),
  'github.merge': forTask(
    github.askToMerge,
    ({ pull }) => pull?.state === 'open' && pull.merging !== 'queued',
  ),
} satisfies Commands
