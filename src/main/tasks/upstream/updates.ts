import type { Result } from '@shared/contract'
import { MusterError } from '@shared/errors'
import type { Task } from '@shared/model'
import { currentBranch } from '../../git/branches'
import { carryChanges } from '../../git/merge-tree'
import { isAncestor, resolveCommit } from '../../git/rev-parse'
import { QUIETLY, fillIndex, onIndex, takeSnapshot, withPrivateIndex } from '../../git/snapshot'
import type { Snapshot } from '../../git/snapshot'
import { populateSubmodules } from '../../git/submodules'
import type { Checkpoint } from '@shared/review'
import { checkoutOf, refuseIfAtWork, refuseIfMidMerge } from '../checkout'
import type { TaskContext } from '../context'
import { ignoredNow } from '../files/ignored'
import { InTheWay } from '../files/moves'
import type { Turn } from '../files/operations'
import type { HeadMove, Stage } from '../files/stage'
import { stageTree } from '../files/stage-tree'
import { saveWayBack, stageWayBack } from '../files/way-back'
import { forkPoint } from '../fork-point'
import { refuseUnmerged } from '../landing/fitness'
import { withoutStartNotes } from '../lifecycle/fresh-start'
import type { Checkpoints } from '../review/checkpoints'
import type { Tip } from './base'
import type { BaseChanges } from './base-changes'
import { findTarget, planMerge, planUpdate } from './update-plan'
import type { UpdatePlan } from './update-plan'

/** Moves a task, with its commits and uncommitted work, on to the newest of its base, and back again. */
export class Updates {
  constructor(
    private readonly context: TaskContext,
    private readonly checkpoints: Checkpoints,
    private readonly baseChanges: BaseChanges,
  ) {}

  /** Resolves to what `undo` takes, or to nothing if there was nothing to do. `isWanted` is asked in the task's turn. */
  update(taskId: string, isWanted: (task: Task) => boolean = () => true): Promise<string | undefined> {
    const { store, operations, scratchFolder } = this.context
    return operations.run(taskId, { givesWay: true }, async (turn) => {
      const { git } = turn
      const { task, root } = this.checkoutAtRest(taskId)
      const head = await resolveCommit(git, root, 'HEAD')
      const target = head && (await findTarget(git, root, task, head))
      if (!target) this.noteOnSameBase(task, { followsOnce: undefined })
      if (!head || !target || !isWanted(task)) return undefined
      const now = await takeSnapshot(git, root, scratchFolder)
      refuseUnmerged(task, now)
      const plan = await planUpdate(git, root, task, { head, tree: now.tree }, target)

      const undo = await this.carryOut({ ...turn, task }, root, { ...now, base: target.footing.fork }, plan)
      this.noteOnSameBase(task, {
        followsOnce: undefined,
        heldAt: undefined,
        warnings: withoutStartNotes(store.tasks.get(taskId).warnings),
        takenIn: store.tasks
          .get(taskId)
          .takenIn?.filter(({ commit, landedAs }) => landedAs ?? !plan.outdated?.includes(commit)),
        fork: plan.onto.commit,
        behind: undefined,
      })
      store.timeline.add(
        taskId,
        'base',
        `Updated from ${plan.onto.name}, at ${plan.onto.commit.slice(0, 7)}.`,
      )
      return undo
    })
  }

  /** Takes a commit in by a merge, or by moving on to it. No commit is rewritten, so a push then only adds. */
  takeIn(taskId: string, tip: Tip, signal: AbortSignal): Promise<void> {
    const { store, operations, scratchFolder } = this.context
    return operations.run(taskId, { givesWay: true, signal }, async (turn) => {
      const { git } = turn
      const { task, root } = this.checkoutAtRest(taskId)
      const now = await takeSnapshot(git, root, scratchFolder)
      const { head, tree } = now
      if (!head || (await isAncestor(git, root, tip.commit, head))) return
      refuseUnmerged(task, now)
      const plan = await planMerge(git, root, task, { head, tree }, tip)
      await this.carryOut(
        { ...turn, task },
        root,
        { ...now, base: await forkPoint(git, root, task, head) },
        plan,
      )
      store.timeline.add(taskId, 'base', `Took in ${tip.name}, at ${tip.commit.slice(0, 7)}.`)
    })
  }

  /** Puts the branch and the files back, and keeps later edits. */
  undo(id: string): Promise<Result<'checkpoints.restore'>> {
    const { store, operations } = this.context
    const { taskId, checkpoint } = this.checkpoints.get(id)
    return operations.run(taskId, {}, async (turn) => {
      const { git } = turn
      const { task, root } = this.checkoutAtRest(taskId)
      const before = await resolveCommit(git, root, `${checkpoint.commit}^`)
      let redo = ''
      await operations.change(git, root, async (stage, swap) => {
        const now = await fillIndex(onIndex(git, root, stage.index), root)
        if (!before || now.head !== checkpoint.movedTo)
          throw new MusterError(
            'conflict',
            `"${task.title}" has other commits since, so the update was not undone. The earlier files are under Checkpoints.`,
          )
        const wayBack = this.checkpoints.wayBackOf(id)
        const prepared = await stageWayBack(
          wayBack,
          stage,
          () => true,
          (paths) => ignoredNow(git, root, paths),
        )
        const move = await this.moveOfHead(turn, stage, now, before, 'muster: undid an update')
        redo = (
          await this.checkpoints.record(turn, root, now, {
            kind: 'update',
            movedTo: before,
            isUndo: !checkpoint.isUndo,
          })
        ).id
        await saveWayBack(this.checkpoints.wayBackOf(redo), stage, prepared.moves)
        const isBaseKnown = (await forkPoint(git, root, task, before)) === checkpoint.base
        await this.baseChanges.whileOnSameBase(task, () => {
          // It may have had another base then.
          if (checkpoint.base && !isBaseKnown) this.baseChanges.disown(taskId, checkpoint.base)
          store.tasks.update(taskId, { heldAt: task.fork })
          return swap(prepared, move)
        })
      })
      store.timeline.add(taskId, 'base', 'Undid an update.')
      return { undo: redo }
    })
  }

  /** Resolves to the checkpoint that undoes it. */
  private async carryOut(
    turn: Turn,
    root: string,
    now: Snapshot & { base?: string },
    plan: UpdatePlan,
  ): Promise<string | undefined> {
    const { store, operations, journal } = this.context
    const { git, task } = turn
    const taken: Checkpoint[] = []
    try {
      await operations.change(git, root, async (stage, swap) => {
        const present = await fillIndex(onIndex(git, root, stage.index), root)
        if (present.tree !== now.tree || present.head !== now.head)
          throw new MusterError('conflict', `"${task.title}" changed while it was being updated. Try again.`)
        const prepared = await stageTree(git, stage, now.tree, plan.tree, { keepsLineEnds: true })
        const move = await this.moveOfHead(turn, stage, now, plan.head, plan.why)
        const checkpoint = await this.checkpoints.record(turn, root, now, {
          kind: 'update',
          movedTo: plan.head,
        })
        taken.push(checkpoint)
        await saveWayBack(this.checkpoints.wayBackOf(checkpoint.id), stage, prepared.moves)
        await this.baseChanges.whileOnSameBase(task, () => {
          refuseIfAtWork(store, task)
          return swap(prepared, move)
        })
        if (prepared.folders.length > 0)
          await populateSubmodules(git, root, store.projects.get(task.projectId).path)
      })
    } catch (error) {
      // After a change that could not be taken back at once, it is the way back.
      if (!journal.stagedCheckouts().includes(root)) await this.checkpoints.drop(root, taken)
      throw error instanceof InTheWay
        ? new MusterError(
            'conflict',
            `${plan.onto.name} brings a file where the task has ${error.path}, which git does not hold. Move that first.`,
          )
        : error
    }
    return taken.at(-1)?.id
  }

  /** A task that has been given another base meanwhile has yet to move on to that. */
  private noteOnSameBase({ id, base }: Task, changes: Partial<Task>): void {
    const { tasks } = this.context.store
    if (tasks.find(id)?.base === base) tasks.observe(id, changes)
  }

  private checkoutAtRest(taskId: string): { task: Task; root: string } {
    const { store } = this.context
    const { task, root } = checkoutOf(store, taskId)
    if (!task.worktree || !task.base)
      throw new MusterError(
        'unsupported',
        `"${task.title}" works in the project's own folder, and has no base.`,
      )
    refuseIfAtWork(store, task)
    refuseIfMidMerge(task, root)
    return { task, root }
  }

  /** What was staged stays staged. If it cannot, a checkpoint keeps it. */
  private async moveOfHead(
    turn: Turn,
    { root, index }: Stage,
    now: Snapshot,
    to: string,
    why: string,
  ): Promise<HeadMove & { moveHead: () => Promise<unknown> }> {
    const { git } = turn
    const from = now.head ?? ''
    const staged = await withPrivateIndex(git, root, this.context.scratchFolder, (own) => own(['write-tree']))
    const carried = await carryChanges(git, root, { from, to: staged.text, onto: to })
    if (!carried.isClean) await this.checkpoints.recordStaged(turn, root, now)
    await onIndex(git, root, index)(['read-tree', '--reset', '-i', carried.isClean ? carried.tree : to])
    const branch = await currentBranch(git, root)
    return {
      ref: branch ? `refs/heads/${branch}` : 'HEAD',
      from,
      to,
      moveHead: () => git(root, [...QUIETLY, 'update-ref', '-m', why, 'HEAD', to, from]),
    }
  }
}
