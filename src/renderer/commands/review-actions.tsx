import type { CommandId } from '@shared/commands'
import type { Project, Task } from '@shared/model'
import type { Scope } from '@shared/review'
import { showConflicts } from '../conflicts/ConflictsDialog'
import { conflictsOf } from '../conflicts/store'
import { engineOf } from '../engine/connection'
import type { Held } from '../engine/store'
import * as github from '../github/actions'
import { hasOpenPull } from '../github/describe'
import { isOnGitHub } from '../github/status'
import { isHere } from '../hosts/names'
import { askToLand } from '../landing/LandDialog'
import * as landing from '../landing/actions'
import { canLand, canSendFailure, isLanding } from '../landing/describe'
import { NewTaskDialog } from '../new-task/NewTaskDialog'
import type { Opening } from '../new-task/TaskForm'
import { updateDraft } from '../new-task/draft'
import { isRacing, showRace } from '../races/entrants'
import { commentsOf } from '../review/comment-store'
import { worthSending } from '../review/comments'
import { CommentsDialog } from '../review/CommentsDialog'
import { CommitDialog } from '../review/CommitDialog'
import { AskDialog } from '../review/findings/AskDialog'
import { FindingsDialog } from '../review/findings/FindingsDialog'
import { cancelReview, findingsOf, isKept, isRunning, reviewsOf } from '../review/findings/store'
import { REVIEW_ID, showReview, toggleReview, toggleWide } from '../review/show'
import { toggleSplit, useReview } from '../review/store'
import { undoLast } from '../review/undo'
import { hasCheckout } from '../tasks/checkout'
import { openDialog, toast } from '../ui/overlays'
import { useWorkspace } from '../workspace/store'
import { focusedProject, given, taskThat } from './resolvers'
import type { Resolver } from './run'

/** Applies to a task that has a checkout, and `fits`. */
const forTask = (
  run: (task: Held<Task>) => unknown,
  fits: (task: Held<Task>) => unknown = () => true,
): Resolver =>
  given(
    taskThat((task) => hasCheckout(task) && fits(task)),
    run,
  )

const review = (scope: Scope): Resolver => forTask((task) => showReview(task, 'changes', scope))

const newTask = (opening: Opening, fits: (project: Project) => boolean): Resolver =>
  given(
    () => [focusedProject()].find((project) => project && fits(project)),
    ({ id }) => {
      updateDraft({ projectId: id })
      openDialog(<NewTaskDialog opening={opening} />)
    },
  )

const isReviewShown = (): boolean => document.getElementById(REVIEW_ID) !== null
const canHavePull = ({ worktree, projectId }: Task): boolean => Boolean(worktree) && isOnGitHub(projectId)

const isBeingReviewed = ({ id }: Task): boolean => reviewsOf(id).some(isRunning)

function showFindings(task: Held<Task>): void {
  const latest = reviewsOf(task.id).findLast(({ hasReply }) => hasReply)
  if (latest) openDialog(<FindingsDialog task={task} review={latest} />)
}

async function saveCheckpoint(task: Held<Task>): Promise<void> {
  await engineOf(task).call('checkpoints.create', { taskId: task.id })
  toast('Saved a checkpoint.')
}

/** The commands that lead from a task's changes to a merged branch. */
export const REVIEW_ACTIONS = {
  'view.review': forTask(toggleReview),
  'review.task': review('task'),
  'review.turn': review('turn'),
  'review.unseen': review('unseen'),
  'review.uncommitted': review('uncommitted'),
  'review.split': () =>
    isReviewShown() || useWorkspace.getState().view === 'race' ? toggleSplit : undefined,
  'review.wide': forTask(toggleWide, isReviewShown),
  'review.viewed': () => useReview.getState().fileActions?.toggleViewed,
  'review.edit': () => useReview.getState().fileActions?.edit,
  'review.discard': () => useReview.getState().fileActions?.discard,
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
  'review.undo': forTask(undoLast, ({ id }) => useReview.getState().undos[id]),
  'task.editor': forTask(
    (task) => engineOf(task).call('review.openInEditor', { taskId: task.id }),
    ({ host }) => isHere(host),
  ),

  'checkpoints.show': forTask((task) => showReview(task, 'checkpoints')),
  'checkpoints.create': forTask(saveCheckpoint),
  'conflicts.show': forTask(showConflicts, (task) => conflictsOf(task).length),
  'race.new': newTask('race', ({ isGit }) => isGit),
  'race.compare': forTask(({ raceId }) => showRace(raceId), isRacing),

  'landing.check': forTask(landing.runCheck),
  'landing.start': forTask(askToLand, canLand),
  'landing.cancel': forTask(landing.cancelLanding, isLanding),
  'landing.sendFailure': forTask(landing.sendFailure, canSendFailure),

  'github.start': newTask('issue', ({ id }) => isOnGitHub(id)),
  'github.show': forTask((task) => showReview(task, 'pull'), canHavePull),
  'github.open': forTask(github.askToOpenPull, (task) => canHavePull(task) && !hasOpenPull(task)),
  'github.failures': forTask(
    (task) => github.forward(task, 'failures'),
    ({ pull }) => pull?.checks === 'failing',
  ),
  'github.comments': forTask((task) => github.forward(task, 'comments'), hasOpenPull),
  'github.merge': forTask(
    github.askToMerge,
    ({ pull }) => pull?.state === 'open' && pull.merging !== 'queued',
  ),
} satisfies Partial<Record<CommandId, Resolver>>
