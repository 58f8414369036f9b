import { randomUUID } from 'node:crypto'
import { MusterError, messageOf } from '@shared/errors'
import type { Checkpoint } from '@shared/review'
import { commitTree } from '../../git/commit-tree'
import { entriesIn, includeWhatIsAtStake, rewriteFiles, treeWith } from '../../git/rewrite-files'
import type { Entry } from '../../git/rewrite-files'
import { QUIETLY, fillIndex, takeSnapshot, withPrivateIndex } from '../../git/snapshot'
import type { IndexGit, Snapshot } from '../../git/snapshot'
import type { Shelf } from '../../store/shelf'
import { checkoutOf, refuseIfAtWork } from '../checkout'
import type { TaskContext } from '../context'
import { KeyedQueue } from '../keyed-queue'

const MOST_KEPT = 200
const KEPT_MS = 30 * 24 * 3600_000
/** However old they are. */
const ALWAYS_KEPT = 10
const MOST_NAMED = 20

type About = Pick<Checkpoint, 'kind' | 'sessionId' | 'approximate'>

export const refsOf = (taskId: string): string => `refs/muster/checkpoints/${taskId}`

/** Each task's files at moments that the user may want back, as commits under private refs. */
export class Checkpoints {
  /** Keyed by task, so that no turn is prepared while its files are being rewritten. */
  private readonly queue = new KeyedQueue()

  constructor(private readonly context: TaskContext) {
    context.store.log.appended.on((change) => {
      const project = change.type === 'task.removed' && context.store.projects.find(change.projectId)
      if (project)
        void this.dropAll(change.taskId, project.path).catch((error: unknown) =>
          context.log(`Could not remove checkpoints: ${messageOf(error)}`),
        )
    })
  }

  /** Oldest first. */
  list(taskId: string): Checkpoint[] {
    return this.shelf(taskId)
      .all()
      .sort((a, b) => a.at - b.at)
  }

  /** An id begins with its task's. */
  get(id: string): { taskId: string; checkpoint: Checkpoint } {
    const [taskId = ''] = id.split('.')
    const checkpoint = this.shelf(taskId).get(id)
    if (!checkpoint)
      throw new MusterError('not_found', `There is no checkpoint with the id "${id}". Old ones are removed.`)
    return { taskId, checkpoint }
  }

  /** Resolves once the checkpoints that have been asked for are taken. */
  settled(taskId: string): Promise<void> {
    return this.queue.run(taskId, async () => undefined)
  }

  snapshot(taskId: string): Promise<Snapshot> {
    const { store, git, scratchFolder } = this.context
    return takeSnapshot(git, checkoutOf(store, taskId).root, scratchFolder)
  }

  /** `about` is asked once the files have been read. */
  take(taskId: string, about: () => About): Promise<Checkpoint> {
    return this.queue.run(taskId, async () => this.record(taskId, await this.snapshot(taskId), about()))
  }

  /** Changes only files: never the index, HEAD or the stash. Resolves to the checkpoint that takes it back. */
  async rewind(id: string, paths?: string[]): Promise<string> {
    const { store } = this.context
    const { taskId, checkpoint } = this.get(id)
    const refuse = (): void => (paths ? undefined : refuseIfAtWork(store, store.tasks.get(taskId)))
    refuse()
    return this.rewrite(taskId, 'rewind', async (git, now) => {
      refuse()
      // What the checkpoint could not hold is left as it is now.
      const kept = checkpoint.leftOut?.filter((path) => !path.endsWith('/')) ?? []
      if (paths) return treeWith(git, now.tree, await entriesIn(git, checkpoint.tree, paths))
      return kept.length > 0
        ? treeWith(git, checkpoint.tree, await entriesIn(git, now.tree, kept))
        : checkpoint.tree
    })
  }

  change(taskId: string, entries: (git: IndexGit, now: Snapshot) => Promise<Entry[]>): Promise<string> {
    return this.rewrite(taskId, 'discard', async (git, now) =>
      treeWith(git, now.tree, await entries(git, now)),
    )
  }

  /** Saves the files, then makes them the tree that `target` gives. */
  rewrite(
    taskId: string,
    kind: Checkpoint['kind'],
    target: (git: IndexGit, now: Snapshot) => Promise<string>,
  ): Promise<string> {
    const { store, git, scratchFolder } = this.context
    return this.queue.run(taskId, async () => {
      const { root } = checkoutOf(store, taskId)
      return withPrivateIndex(git, root, scratchFolder, async (own) => {
        const now = await fillIndex(own, root)
        const wanted = await withPrivateIndex(git, root, scratchFolder, (spare) => target(spare, now))
        const tree = await includeWhatIsAtStake(own, root, now, wanted)
        const undo = await this.record(taskId, { ...now, tree }, { kind })
        await rewriteFiles(own, tree, wanted)
        return undo.id
      })
    })
  }

  private shelf(taskId: string): Shelf<Checkpoint> {
    return this.context.store.shelf(`checkpoints ${taskId}`)
  }

  private async record(taskId: string, { tree, head, leftOut }: Snapshot, about: About): Promise<Checkpoint> {
    const { store, git } = this.context
    const { root } = checkoutOf(store, taskId)
    const all = this.list(taskId)
    const id = `${taskId}.${randomUUID().slice(0, 8)}`
    const at = Math.max(Date.now(), (all.at(-1)?.at ?? 0) + 1)
    const commit = await commitTree(git, root, tree, `Checkpoint (${about.kind})`, head ? [head] : [])
    const old = all.filter(
      (one, index) =>
        all.length - index >= MOST_KEPT || (one.at < at - KEPT_MS && all.length - index > ALWAYS_KEPT),
    )
    const ref = (checkpointId: string): string => `${refsOf(taskId)}/${checkpointId.slice(taskId.length + 1)}`
    // Forgotten before their refs go, so that none is ever listed without its files.
    for (const one of old) this.shelf(taskId).delete(one.id)
    await git(root, [...QUIETLY, 'update-ref', '--stdin'], {
      input: [`create ${ref(id)} ${commit}`, ...old.map((one) => `delete ${ref(one.id)}`), ''].join('\n'),
    })
    const checkpoint = this.shelf(taskId).set(id, {
      id,
      at,
      commit,
      tree,
      ...about,
      leftOut: leftOut.length > 0 ? leftOut.slice(0, MOST_NAMED) : undefined,
    })
    store.log.record(`checkpoints ${taskId}`, { type: 'checkpoints.updated', taskId })
    return checkpoint
  }

  private async dropAll(taskId: string, folder: string): Promise<void> {
    const { git, store } = this.context
    const seen = store.shelf(`review ${taskId}`)
    if (this.shelf(taskId).all().length + seen.all().length === 0) return
    for (const shelf of [this.shelf(taskId), seen]) shelf.clear()
    const { text } = await git(folder, ['for-each-ref', '--format=delete %(refname)', refsOf(taskId)])
    if (text) await git(folder, [...QUIETLY, 'update-ref', '--stdin'], { input: `${text}\n` })
  }
}
