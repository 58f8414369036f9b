import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { MusterError, messageOf } from '@shared/errors'
import { checkpointSchema } from '@shared/review'
import type { Checkpoint } from '@shared/review'
import { commitTree } from '../../git/commit-tree'
import { freeIfUnused, weightAddedBy } from '../../git/loose-objects'
import { findRepository } from '../../git/rev-parse'
import { QUIETLY, takeSnapshot, withPrivateIndex } from '../../git/snapshot'
import type { Snapshot } from '../../git/snapshot'
import { isFolder, removeFolder } from '../../store/files'
import type { Records } from '../../store/records'
import { checkoutOf } from '../checkout'
import type { TaskContext } from '../context'
import type { Turn } from '../files/operations'
import { forkPoint } from '../fork-point'

const MOST_KEPT = 200
const KEPT_MS = 30 * 24 * 3600_000
/** However old they are. */
const ALWAYS_KEPT = 10
const MOST_NAMED = 20

type About = Pick<
  Checkpoint,
  'kind' | 'sessionId' | 'itemId' | 'approximate' | 'movedTo' | 'isUndo' | 'discarded'
>

const refsOf = (taskId: string): string => `refs/muster/checkpoints/${taskId}`
/** An id begins with its task's. */
const partsOf = (id: string): { taskId: string; name: string } => {
  const [taskId = '', name = ''] = id.split('.')
  return { taskId, name }
}
const refOf = (id: string): string => `${refsOf(partsOf(id).taskId)}/${partsOf(id).name}`

/** Each task's files at moments that the user may want back, as commits under private refs. */
export class Checkpoints {
  private readonly taking = new Map<string, Promise<unknown>>()

  private readonly records: Records<Checkpoint>

  constructor(private readonly context: TaskContext) {
    this.records = context.store.records('checkpoints', checkpointSchema)
  }

  /** Oldest first. */
  list(taskId: string): Checkpoint[] {
    return this.records
      .of(taskId)
      .all()
      .sort((a, b) => a.at - b.at)
  }

  get(id: string): { taskId: string; checkpoint: Checkpoint } {
    const { taskId } = partsOf(id)
    const checkpoint = this.records.of(taskId).get(id)
    if (!checkpoint)
      throw new MusterError('not_found', `There is no checkpoint with the id "${id}". Old ones are removed.`)
    return { taskId, checkpoint }
  }

  /** Where the exact way back is kept, for one that was taken before a rewind or discard. */
  wayBackOf(id: string): string {
    const { taskId, name } = partsOf(id)
    return join(this.context.tasksFolder, taskId, 'undo', name)
  }

  /** Resolves once the checkpoints that have been asked for are taken. */
  async settled(taskId: string): Promise<void> {
    await this.taking.get(taskId)
  }

  /** `about` is asked once the files have been read. */
  take(taskId: string, about: () => About): Promise<Checkpoint> {
    const { store, operations, scratchFolder } = this.context
    const taken = operations.run(taskId, {}, async (turn) => {
      const { task, root } = checkoutOf(store, taskId)
      const [snapshot, base] = await Promise.all([
        takeSnapshot(turn.git, root, scratchFolder),
        forkPoint(turn.git, root, task),
      ])
      return this.record(turn, root, { ...snapshot, base }, about())
    })
    const settled: Promise<unknown> = taken
      .catch(() => undefined)
      .then(() => this.taking.get(taskId) === settled && this.taking.delete(taskId))
    this.taking.set(taskId, settled)
    return taken
  }

  async record(
    { task, git }: Turn,
    root: string,
    files: Pick<Snapshot, 'tree' | 'head' | 'leftOut'> & { base?: string },
    about: About,
  ): Promise<Checkpoint> {
    const { tree, head, leftOut } = files
    const all = this.list(task.id)
    const id = `${task.id}.${randomUUID().slice(0, 8)}`
    const at = Math.max(Date.now(), (all.at(-1)?.at ?? 0) + 1)
    const [commit, base] = await Promise.all([
      commitTree(git, root, tree, `Checkpoint (${about.kind})`, head ? [head] : []),
      files.base ?? (head && forkPoint(git, root, task, head)),
    ])
    await git(root, [...QUIETLY, 'update-ref', refOf(id), commit, ''])
    const checkpoint = this.save({
      id,
      at,
      commit,
      tree,
      base,
      ...about,
      leftOut: leftOut.length > 0 ? leftOut.slice(0, MOST_NAMED) : undefined,
    })
    const old = all.filter(
      (one, index) =>
        all.length - index >= MOST_KEPT || (one.at < at - KEPT_MS && all.length - index > ALWAYS_KEPT),
    )
    await this.drop(root, old)
    return checkpoint
  }

  /** Before the index is replaced: keeps a staged version that the files no longer have. */
  async recordStaged(turn: Turn, root: string, { head, hasStagedVersion }: Snapshot): Promise<void> {
    if (!hasStagedVersion) return
    const { text: tree } = await withPrivateIndex(turn.git, root, this.context.scratchFolder, (index) =>
      index(['write-tree']),
    )
    if (this.list(turn.task.id).findLast(({ kind }) => kind === 'staged')?.tree !== tree)
      await this.record(turn, root, { tree, head, leftOut: [] }, { kind: 'staged' })
  }

  save(checkpoint: Checkpoint): Checkpoint {
    const { taskId } = partsOf(checkpoint.id)
    this.records.of(taskId).set(checkpoint.id, checkpoint)
    this.announce(taskId)
    return checkpoint
  }

  /** They are forgotten before their refs go, so that none is ever listed without its files. It never fails. */
  async drop(folder: string, checkpoints: Checkpoint[]): Promise<void> {
    const { git, log } = this.context
    if (checkpoints.length === 0) return
    try {
      for (const { id } of checkpoints) {
        await removeFolder(this.wayBackOf(id))
        this.records.of(partsOf(id).taskId).delete(id)
        this.announce(partsOf(id).taskId)
      }
      await git(folder, [...QUIETLY, 'update-ref', '--stdin'], {
        input: checkpoints.map(({ id }) => `delete ${refOf(id)}\n`).join(''),
      })
    } catch (error) {
      log(`Could not remove a checkpoint: ${messageOf(error)}`)
    }
  }

  /** Removes all that was kept for tasks that have been deleted, or for one of them. */
  async forgetDeleted(only?: string): Promise<void> {
    const { journal, log } = this.context
    for (const { taskId, folder } of journal.promised('forget'))
      if ((only ?? taskId) === taskId)
        await this.forget(taskId, folder).catch((error: unknown) =>
          log(`Some checkpoints will be removed at the next start: ${messageOf(error)}`),
        )
  }

  private async forget(taskId: string, folder: string): Promise<void> {
    const { git, journal, operations, tasksFolder } = this.context
    await removeFolder(join(tasksFolder, taskId))
    const commonDir = isFolder(folder) ? (await findRepository(git, folder))?.commonDir : undefined
    const listing = ['for-each-ref', '--format=%(objectname) %(refname)', refsOf(taskId)]
    const refs = commonDir ? [...(await git(commonDir, listing)).text.matchAll(/^(\w+) (.+)$/gm)] : []
    if (commonDir && refs.length > 0) {
      const objects = await weightAddedBy(
        git,
        commonDir,
        refs.map(([, commit = '']) => commit),
      )
      await git(commonDir, [...QUIETLY, 'update-ref', '--stdin'], {
        input: refs.map(([, , ref]) => `delete ${ref}\n`).join(''),
      })
      if (objects.length > 0) {
        const others = operations.othersUnderWay(taskId)
        const freed = freeIfUnused(git, commonDir, objects, Promise.all(others)).catch(() => undefined)
        // Another task's hook may take any time.
        if (others.length === 0) await freed
      }
    }
    journal.fulfil('forget', taskId)
  }

  private announce(taskId: string): void {
    this.context.store.log.record(`checkpoints ${taskId}`, { type: 'checkpoints.updated', taskId })
  }
}
