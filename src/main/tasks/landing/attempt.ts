import { MusterError, messageOf } from '@shared/errors'
import type { Task } from '@shared/model'
import type { Checkpoint, LandOrder, Landing, Receipt } from '@shared/review'
import { someOf } from '@shared/text'
import { currentBranch } from '../../git/branches'
import { withOptions } from '../../git/git'
import type { Git } from '../../git/git'
import { readable } from '../../git/raw-path'
import { takeSnapshot } from '../../git/snapshot'
import { PushRefused, RemoteMoved, pushCommit } from '../../git/transfer'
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
import type { Advance } from './advance'
import { checkCommit } from './check-commit'
import { combine } from './combine'
import { refuseUnfit } from './fitness'
import { EditsConflict } from './following'
import type { Following } from './following'
import { findGround } from './ground'
import type { Ground } from './ground'
import { placeToPush } from './push-place'
import { writeReceipt } from './receipt'
import { Scratch } from './scratch'
import { Setback } from './setback'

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

export interface Order extends LandOrder {
  taskId: string
  shown?: Moment
  isUnattended?: boolean
  queuedAt: number
  signal: AbortSignal
  report: (progress: Pick<Landing, 'state' | 'commit' | 'receipt'>) => void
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
    const parent = context.store.tasks.find(task.onTaskId ?? '')
    if (parent?.archived)
      throw new MusterError(
        'conflict',
        `It would land in "${parent.title}", which is archived. Restore that task, or change this one's base.`,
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
      if (tries > 0 && !order.remote) await this.parts.context.fetches.refresh(task.projectId)
      const own = await this.ownWork()
      try {
        const ground = await findGround({
          ...order,
          git,
          task,
          project,
          root: this.root,
          work: own.work.commit,
        })
        const commit = await combine({ ...order, ...own, git, scratch, task, project, base: ground.commit })
        const check = await checkCommit(this.parts, { ...order, task, scratch, commit })
        const receipt = await writeReceipt(git, this.root, {
          base: this.base,
          from: ground.commit,
          commit,
          check,
        })
        return await this.putOnBase(own, ground, receipt)
      } catch (error) {
        if (this.parts.following.dueFor(task.id)?.checkpointId !== own.work.id)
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

  private hasCheckpointSince(time: number, kinds: Checkpoint['kind'][]): boolean {
    return this.parts.checkpoints.list(this.task.id).some(({ kind, at }) => at > time && kinds.includes(kind))
  }

  private ownWork(): Promise<Work> {
    const { context, checkpoints, following } = this.parts
    const { root, base, order } = this
    return context.operations.run(order.taskId, { signal: order.signal }, async (turn) => {
      const { task } = checkoutOf(context.store, order.taskId)
      refuseIfAtWork(context.store, task)
      refuseIfMidMerge(task, root)
      // They may be as an unfinished turn had left them.
      if (order.isUnattended && this.hasCheckpointSince(order.queuedAt, ['rewind']))
        throw new MusterError(
          'conflict',
          'Its files were rewound. Land it yourself, or prompt its agent again.',
        )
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

  /** Resolves to what the user should know. Once a remote has the commit, the task has landed. */
  private async advance(git: Git, advance: Advance, pushFrom: string): Promise<string[]> {
    const { root, project, base: branch } = this
    const { remote } = this.order
    const notes: string[] = []
    const push = async (): Promise<void> => {
      if (!remote || notes.length > 0) return
      await pushCommit(git, pushFrom, { remote, branch, commit: advance.to, project }).catch(
        (error: unknown) => {
          if (error instanceof RemoteMoved) throw new Overtaken()
          throw error instanceof PushRefused
            ? new Setback('other', `Nothing was landed. ${error.message}`, error.details.output ?? '')
            : error
        },
      )
      notes.push(`Pushed to ${remote}.`)
    }
    try {
      const pinned = (await advanceBranch(this.parts.context, git, root, advance, push)).map(readable)
      if (pinned.length > 0)
        notes.push(
          `Still ignored in ${advance.checkout}, although the rule has gone: ${someOf(pinned, NAMED)}.`,
        )
    } catch (error) {
      if (notes.length === 0) throw error
      notes.push(`Your own ${branch} has yet to be updated. ${messageOf(error)}`.trim())
    }
    return notes
  }

  /** It throws only if the base has not moved. */
  private async putOnBase({ work, branch }: Work, ground: Ground, receipt: Receipt): Promise<Landed> {
    const { commit } = receipt
    const { context, following } = this.parts
    const { git, root, base, order } = this
    // The task's id tells its own landings from others in the branch's log.
    const why = `muster: landed ${order.taskId}`
    const pushFrom = order.remote ? await placeToPush(git, this.scratch, this.project, commit) : root
    const checkout = await checkoutOfBranch(git, root, base)
    const advance = { branch: base, from: ground.from, to: commit, checkout, why }
    const terms = { signal: order.signal, givesWay: true, alsoIn: advance.checkout }
    const note = await context.operations
      .run(order.taskId, terms, async (turn) => {
        const { base: present } = checkoutOf(context.store, order.taskId).task
        if (present !== base)
          throw new MusterError('conflict', `Its base has become ${present} meanwhile. Land it again.`)
        // What the user has taken back meanwhile must not land.
        if (this.hasCheckpointSince(work.at, ['discard', 'rewind', 'update'])) throw new Overtaken()
        // Noted first, so that after a crash it can be told whether the base got it.
        order.report({ state: 'merging', commit, receipt })
        const sequel = {
          kind: 'follow',
          taskId: order.taskId,
          checkpointId: work.id,
          commit,
          branch,
        } as const
        const notes = [ground.note]
        const followed = await following.around(turn, sequel, async () => {
          notes.push(...(await this.advance(turn.git, advance, pushFrom)))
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
