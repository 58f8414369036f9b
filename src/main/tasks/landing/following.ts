import { messageOf } from '@shared/errors'
import type { Task } from '@shared/model'
import { createBranch, currentBranch, isMadeByMuster, listBranches, CONTINUED } from '../../git/branches'
import type { Git } from '../../git/git'
import { carryChanges } from '../../git/merge-tree'
import { isAncestor, resolveCommit } from '../../git/rev-parse'
import { QUIETLY, fillIndex, onIndex } from '../../git/snapshot'
import { populateSubmodules } from '../../git/submodules'
import { isMidMerge } from '../../git/worktree'
import { agentAtWork, findCheckout } from '../checkout'
import type { TaskContext } from '../context'
import { WouldExpose, keepIgnored } from '../files/ignored'
import type { Sequel } from '../files/journal'
import { InTheWay } from '../files/moves'
import type { Turn } from '../files/operations'
import type { HeadMove } from '../files/stage'
import { stageTree } from '../files/stage-tree'
import { clashes, firstFree, slugOf, usablePrefix } from '../lifecycle/naming'
import type { Checkpoints } from '../review/checkpoints'
import { baseHolds } from '../upstream/base'
import type { BaseChanges } from '../upstream/base-changes'

const TRY_AGAIN_MS = 15_000

export type Follow = Extract<Sequel, { kind: 'follow' }>

/** What was edited during a landing conflicts with what the landing brings. */
export class EditsConflict extends Error {}

/** Puts a task on the commit that it has landed as, so that it shows only what is newer and can go on. */
export class Following {
  private readonly retries = new Map<string, NodeJS.Timeout>()

  constructor(
    private readonly context: TaskContext,
    private readonly checkpoints: Checkpoints,
    private readonly baseChanges: BaseChanges,
  ) {
    context.operations.catchUp = async (turn) => {
      const sequel = this.dueFor(turn.task.id)
      if (!sequel) return
      const note = await this.finish(turn, sequel)
      const { landing } = context.store.tasks.get(turn.task.id)
      if (landing?.commit === sequel.commit)
        context.store.tasks.observe(turn.task.id, { landing: { ...landing, note } })
    }
  }

  dueFor(taskId: string): Follow | undefined {
    return this.context.journal.promised('follow').find((sequel) => sequel.taskId === taskId)
  }

  async recover(): Promise<void> {
    for (const { taskId } of this.context.journal.promised('follow')) await this.resume(taskId)
  }

  /**
   * Prepares the task's move, calls `advance` to move the base, and then moves the task. So whatever would keep
   * the task from following stops the landing instead. Resolves to what the user should know.
   */
  async around(turn: Turn, sequel: Follow, advance: () => Promise<void>): Promise<string | undefined> {
    const { journal, git } = this.context
    let hasAdvanced = false
    const advanceOnce = async (): Promise<void> => {
      if (hasAdvanced) return
      journal.promise(sequel)
      await advance()
      hasAdvanced = true
    }
    const note = await this.move(turn, sequel, advanceOnce).catch(async (error: unknown) => {
      if (hasAdvanced) return undefined
      // Where git cannot tell whether the base has moved, the task's next turn finds out.
      const { task } = turn
      const mayHaveMoved =
        this.dueFor(task.id) &&
        (await baseHolds(git, task.worktree ?? task.path, task, sequel.commit).catch(() => true))
      if (!mayHaveMoved) journal.fulfil('follow', task.id)
      throw error
    })
    await advanceOnce()
    return (
      [note, await this.finish(turn, this.dueFor(sequel.taskId) ?? sequel)].filter(Boolean).join(' ') ||
      undefined
    )
  }

  private resume(taskId: string): Promise<void> {
    this.retries.delete(taskId)
    return this.context.operations.run(taskId, {}, async () => undefined).catch(() => undefined)
  }

  /** Does what is left of it, or leaves it for the task's next turn. It never fails. */
  private async finish(turn: Turn, sequel: Follow): Promise<string | undefined> {
    const { store, journal, git } = this.context
    const { task } = turn
    const { commit, checkpointId } = sequel
    const root = findCheckout(store, task)
    const later = `The task will move on to the new ${task.base} as soon as it can.`
    const end = (note?: string): string | undefined => (journal.fulfil('follow', task.id), note)
    if (!root) return later
    try {
      const checkpoint = this.checkpoints.list(task.id).find(({ id }) => id === checkpointId)
      if (!checkpoint) return end()
      if (!(await baseHolds(git, root, task, commit))) return end()
      if (!checkpoint.landedAs) {
        const head = await resolveCommit(git, root, `${checkpoint.commit}^`)
        if (head) await this.baseChanges.credit(task, { commit: head, landedAs: commit })
        this.checkpoints.save({ ...checkpoint, landedAs: commit })
      }
      const note = await this.move(turn, sequel).catch((error: unknown) => {
        if (error instanceof WouldExpose)
          return `The task stays on its old commit. ${error.message} Then rebase it on ${task.base}.`
        if (!(error instanceof EditsConflict || error instanceof InTheWay)) throw error
        const why = error instanceof InTheWay ? `${error.path} is in the way` : error.message
        return `The task stays on its old commit, since ${why}. Rebase it on ${task.base}.`
      })
      const isOver = note || (await isAncestor(git, root, commit, 'HEAD'))
      if (isOver) return end(note)
    } catch (error) {
      this.context.log(`Task ${task.id} has not followed its landing yet: ${messageOf(error)}`)
      clearTimeout(this.retries.get(task.id))
      this.retries.set(task.id, setTimeout(() => void this.resume(task.id), TRY_AGAIN_MS).unref())
      return `${later} ${messageOf(error)}`
    }
    return later
  }

  /** It does nothing under an agent at work, or in the middle of a merge. */
  private async move(
    turn: Turn,
    sequel: Follow,
    beforeSwap?: () => Promise<void>,
  ): Promise<string | undefined> {
    const { store, operations } = this.context
    const { task, git } = turn
    const { commit } = sequel
    const root = task.worktree ?? task.path
    if (agentAtWork(store, task.id) || isMidMerge(root) || (await isAncestor(git, root, commit, 'HEAD')))
      return undefined
    const branch = await currentBranch(git, root)
    if (branch !== sequel.branch)
      return beforeSwap ? undefined : 'The task has switched to another branch since, and was left as it is.'

    const landed = this.checkpoints.get(sequel.checkpointId).checkpoint
    let notes: string[] = []
    await operations.change(git, root, async (stage, swap) => {
      const index = onIndex(git, root, stage.index)
      const now = await fillIndex(index, root)
      const isEdited = now.tree !== landed.tree
      const merged = isEdited
        ? await carryChanges(git, root, { from: landed.tree, to: now.tree, onto: commit })
        : undefined
      if (merged && !merged.isClean)
        throw new EditsConflict(`what was edited meanwhile conflicts in ${merged.paths[0]}`)
      const prepared = await stageTree(git, stage, now.tree, merged?.tree ?? commit, { keepsLineEnds: true })
      if (merged) await index(['read-tree', '--reset', '-i', commit])
      await keepIgnored({ ...this.context, git }, stage, prepared.moves)
      await beforeSwap?.()

      // Commits that were made meanwhile leave the branch too.
      const kept = this.checkpoints.list(task.id).findLast(({ kind }) => kind === 'landing') ?? landed
      if (now.head !== (await resolveCommit(git, root, `${kept.commit}^`)))
        await this.checkpoints.record(turn, root, now, { kind: 'landing' })
      await this.checkpoints.recordStaged(turn, root, now)
      const head = await this.headMove(git, task, root, sequel, now.head)
      notes = [
        ...(isEdited ? ['What was edited meanwhile stays as new work.'] : []),
        ...(head.newBranch
          ? [`${branch} is not Muster’s to rewrite, so the task goes on in ${head.newBranch}.`]
          : []),
      ]
      await swap(prepared, head)
      if (head.newBranch) store.tasks.observe(task.id, { branch: head.newBranch })
      if (prepared.folders.length > 0)
        await populateSubmodules(git, root, store.projects.get(task.projectId).path)
    })
    return notes.join(' ') || undefined
  }

  /** Muster rewrites no branch that it did not make. The task leaves such a branch for a new one. */
  private async headMove(
    git: Git,
    task: Task,
    root: string,
    sequel: Follow,
    from: string | undefined,
  ): Promise<HeadMove & { moveHead: () => Promise<unknown>; newBranch?: string }> {
    const { branch, commit: to } = sequel
    const mayMove =
      !branch ||
      !from ||
      (await isAncestor(git, root, from, to)) ||
      (await isMadeByMuster(git, root, branch, task.origin === 'new'))
    if (mayMove) {
      const ref = branch ? `refs/heads/${branch}` : 'HEAD'
      return {
        ref,
        from,
        to,
        moveHead: () => git(root, [...QUIETLY, 'update-ref', '-m', 'muster: landed', 'HEAD', to, from ?? '']),
      }
    }
    const { local } = await listBranches(git, root)
    const name = usablePrefix(this.context.settings().branchPrefix, local) + slugOf(task.title)
    const isMade =
      sequel.newBranch && (await resolveCommit(git, root, `refs/heads/${sequel.newBranch}`)) === to
    const newBranch = (isMade && sequel.newBranch) || firstFree(name, (one) => clashes(one, local))
    this.context.journal.promise({ ...sequel, newBranch })
    const moveHead = async (): Promise<void> => {
      if (!isMade) await createBranch(git, root, newBranch, to, CONTINUED)
      await git(root, ['symbolic-ref', '-m', 'muster: landed', 'HEAD', `refs/heads/${newBranch}`])
    }
    return { ref: 'HEAD', from, to, moveHead, newBranch }
  }
}
