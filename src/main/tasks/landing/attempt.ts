import { MusterError } from '@shared/errors'
import type { Task } from '@shared/model'
import type { Checkpoint, Landing, Strategy } from '@shared/review'
import { someOf } from '@shared/text'
import { currentBranch } from '../../git/branches'
import { withOptions } from '../../git/git'
import type { Git } from '../../git/git'
import { readable } from '../../git/raw-path'
import { resolveCommit } from '../../git/rev-parse'
import { takeSnapshot } from '../../git/snapshot'
import type { Processes } from '../../processes/processes'
import { checkoutOf, refuseIfAtWork, refuseIfMidMerge } from '../checkout'
import type { TaskContext } from '../context'
import { InTheWay } from '../files/moves'
import type { ProjectConfigs } from '../setup/project-config'
import { refuseIfNotAsShown } from '../review/as-shown'
import type { Moment } from '../review/bring-forward'
import type { Checkpoints } from '../review/checkpoints'
import type { Looks } from '../review/looks'
import { Overtaken, advanceBranch, announceAdvance, checkoutOfBranch } from './advance'
import { checkCommit } from './check-commit'
import { combine } from './combine'
import { refuseUnfit } from './fitness'
import { EditsConflict } from './following'
import type { Following } from './following'
import { Scratch } from './scratch'

/** The base may move while the check runs. */
const MOST_TRIES = 3
const NAMED = 5

export interface LandingParts {
  context: TaskContext
  configs: ProjectConfigs
  checkpoints: Checkpoints
  looks: Looks
  following: Following
  processes: Processes
}

export interface Order {
  taskId: string
  strategy: Strategy
  message?: string
  shown?: Moment
  signal: AbortSignal
  report: (progress: Pick<Landing, 'state' | 'commit'>) => void
}

export interface Landed {
  commit: string
  note?: string
}

/** The task as it is to land. The checkpoint keeps its files and commits, also from `git gc`. */
interface Work {
  work: Checkpoint
  head: string | undefined
  branch: string | undefined
}

/** One try at landing a task. Until its last step it changes nothing but a scratch worktree. */
export class Attempt {
  private readonly task: Task
  private readonly root: string
  private readonly base: string
  private readonly project: string
  private readonly git: Git
  private readonly scratch: Scratch

  constructor(
    private readonly parts: LandingParts,
    private readonly order: Order,
  ) {
    const { context } = parts
    const { task, root } = checkoutOf(context.store, order.taskId)
    if (!task.worktree || !task.base)
      throw new MusterError(
        'unsupported',
        `"${task.title}" works in the project's own folder, so there is nothing to land.`,
      )
    ;[this.task, this.root, this.base] = [task, root, task.base]
    this.project = context.store.projects.get(task.projectId).path
    this.git = withOptions(context.git, { owner: task.id, signal: order.signal })
    this.scratch = new Scratch(context, this.git, task.id, root)
  }

  async run(): Promise<Landed> {
    const { git, task, scratch, project, order } = this
    for (let tries = 0; tries < MOST_TRIES; tries++) {
      order.report({ state: 'merging' })
      await scratch.remove()
      const own = await this.ownWork()
      try {
        const base = await this.baseCommit()
        const commit = await combine({ ...order, ...own, git, scratch, task, project, base })
        await checkCommit(this.parts, { ...order, task, scratch, commit })
        return await this.putOnBase(own, base, commit)
      } catch (error) {
        await this.parts.checkpoints.drop(project, [own.work])
        if (!(error instanceof Overtaken || error instanceof EditsConflict)) throw error
      } finally {
        await scratch.remove().catch(() => undefined)
      }
    }
    throw new MusterError(
      'conflict',
      `${this.base} or the task changed ${MOST_TRIES} times while it was being landed. Try again.`,
    )
  }

  private ownWork(): Promise<Work> {
    const { context, checkpoints, following } = this.parts
    const { root, base, order } = this
    return context.operations.run(order.taskId, { signal: order.signal }, async (turn) => {
      const { task } = checkoutOf(context.store, order.taskId)
      refuseIfAtWork(context.store, task)
      refuseIfMidMerge(task, root)
      if (following.dueFor(task.id))
        throw new MusterError(
          'busy',
          `"${task.title}" has yet to move on to the commit that it last landed as.`,
        )
      const [snapshot, branch] = await Promise.all([
        takeSnapshot(turn.git, root, context.scratchFolder),
        currentBranch(turn.git, root),
      ])
      if (branch === base)
        throw new MusterError('conflict', `"${task.title}" is on ${base} itself. Commit instead.`)
      await refuseUnfit(turn.git, task, root, snapshot)
      if (order.shown) {
        const scene = { task, root, now: snapshot, git: this.parts.looks.git(root, task.id) }
        await refuseIfNotAsShown(context.scratchFolder, scene, order.shown)
      }
      return {
        work: await checkpoints.record(turn, root, snapshot, { kind: 'landing' }),
        head: snapshot.head,
        branch,
      }
    })
  }

  /** Nothing for a branch that has no commit yet. */
  private async baseCommit(): Promise<string | undefined> {
    const commit = await resolveCommit(this.git, this.root, `refs/heads/${this.base}`)
    if (commit || (await currentBranch(this.git, this.project)) === this.base) return commit
    throw new MusterError(
      'unsupported',
      `The task's base, ${this.base}, is not a local branch. Open a pull request instead.`,
    )
  }

  /** It throws only if the base has not moved. */
  private async putOnBase({ work, branch }: Work, from: string | undefined, commit: string): Promise<Landed> {
    const { context, following } = this.parts
    const { git, root, base, order } = this
    const advance = { branch: base, from, to: commit, checkout: await checkoutOfBranch(git, root, base) }
    const terms = { signal: order.signal, givesWay: true, alsoIn: advance.checkout }
    const note = await context.operations
      .run(order.taskId, terms, async (turn) => {
        checkoutOf(context.store, order.taskId)
        // What the user has taken back meanwhile must not land.
        if (
          this.parts.checkpoints
            .list(order.taskId)
            .some(({ kind, at }) => at > work.at && (kind === 'discard' || kind === 'rewind'))
        )
          throw new Overtaken()
        // Noted first, so that after a crash it can be told whether the base got it.
        order.report({ state: 'merging', commit })
        const sequel = {
          kind: 'follow',
          taskId: order.taskId,
          checkpointId: work.id,
          commit,
          branch,
        } as const
        const notes: (string | undefined)[] = []
        const followed = await following.around(turn, sequel, async () => {
          const pinned = (await advanceBranch(context, turn, root, advance)).map(readable)
          if (pinned.length > 0)
            notes.push(
              `Still ignored in ${advance.checkout}, although the rule has gone: ${someOf(pinned, NAMED)}.`,
            )
        })
        return [followed, ...notes].filter(Boolean).join(' ') || undefined
      })
      .catch((error: unknown) => {
        throw error instanceof InTheWay
          ? new MusterError(
              'conflict',
              `${base} brings a file where the task has ${error.path}, which git does not hold. Move that first.`,
            )
          : error
      })
    await announceAdvance(git, advance).catch(() => undefined)
    return { commit, note }
  }
}
