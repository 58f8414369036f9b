import { z } from 'zod'
import type { Params, Result } from '@shared/contract'
import { MusterError } from '@shared/errors'
import { describeDiscarded } from '@shared/diff-lines'
import type { Discarded, Scope } from '@shared/review'
import { changedFiles } from '../../git/diff-tree'
import type { Git } from '../../git/git'
import { outlineOf, withoutHunk } from '../../git/hunks'
import { raw } from '../../git/raw-path'
import { resolveCommit } from '../../git/rev-parse'
import { diffTrees, emptyTree } from '../../git/trees'
import type { Records } from '../../store/records'
import { checkoutOf } from '../checkout'
import type { TaskContext } from '../context'
import { forkPoint } from '../fork-point'
import { KeyedQueue } from '../keyed-queue'
import type { Scene } from './as-shown'
import { bringForward } from './bring-forward'
import type { Moment } from './bring-forward'
import type { Checkpoints } from './checkpoints'
import { diffOfFile, pathsOf, readablePatch } from './file-diff'
import { readImage } from './images'
import type { Looks } from './looks'
import { momentOf } from './rewinds'
import type { Rewinds } from './rewinds'

const MOST_FILES = 5000
const MOST_SHOWN = 200
/** No file has this path. It notes the tree that was last seen, and the commit under it. */
const SEEN = '/seen'

/** Whether git still has all in which two trees differ. */
const isWhole = async (git: Git, root: string, from: string, to: string): Promise<boolean> =>
  (await git(root, ['diff-tree', '-r', '--shortstat', from, to], { allow: [128] })).code === 0

/** What a task has changed, and what the user does about it. */
export class Review {
  private readonly marks: Records<string>
  private readonly marking = new KeyedQueue()
  /** The commit under each of the latest trees that were shown. */
  private readonly shownHeads = new Map<string, string | undefined>()

  constructor(
    private readonly context: TaskContext,
    private readonly checkpoints: Checkpoints,
    private readonly looks: Looks,
    private readonly rewinds: Rewinds,
  ) {
    this.marks = context.store.records('review_marks', z.string())
  }

  async changes({
    taskId,
    scope = 'task',
    checkpointId,
  }: Params<'review.changes'>): Promise<Result<'review.changes'>> {
    const { task, root } = checkoutOf(this.context.store, taskId)
    const now = await this.looks.snapshot(taskId)
    const { tree: to, leftOut } = now
    const scene = { task, root, now, git: this.looks.git(root, taskId) }
    this.noteShown(to, now.head)
    const { tree: from, note } = checkpointId
      ? await this.rewinds.plan(scene, this.checkpoints.get(checkpointId).checkpoint)
      : { tree: await this.startOf(scope, scene), note: undefined }
    const files = await changedFiles(scene.git, root, from, to)
    const viewed = this.notes(taskId)
    return {
      files: files
        .slice(0, MOST_FILES)
        .map((file) => ({ ...file, viewed: viewed.get(file.path) === file.version })),
      moreFiles: Math.max(0, files.length - MOST_FILES),
      leftOut: leftOut.slice(0, 100),
      from,
      to,
      note,
    }
  }

  async diff(request: Params<'review.diff'>): Promise<Result<'review.diff'>> {
    const { root } = checkoutOf(this.context.store, request.taskId)
    return diffOfFile(this.looks.git(root, request.taskId), root, request)
  }

  image({ taskId, tree, path }: Params<'review.image'>): Promise<Result<'review.image'>> {
    const { root } = checkoutOf(this.context.store, taskId)
    return readImage(this.looks.git(root, taskId), root, tree, path)
  }

  markViewed({ taskId, path, version }: Params<'review.markViewed'>): void {
    const notes = this.notes(this.context.store.tasks.get(taskId).id)
    if (version) notes.set(path, version)
    else notes.delete(path)
  }

  async markSeen(taskId: string, tree: string): Promise<void> {
    const { root } = checkoutOf(this.context.store, taskId)
    await this.marking.run(taskId, async () => {
      const head = this.shownHeads.get(tree) ?? (await resolveCommit(this.context.git, root, 'HEAD'))
      await this.looks.keep(root, taskId, tree)
      this.notes(taskId).set(SEEN, [tree, head ?? []].flat().join(' '))
    })
  }

  async discard(request: Params<'review.discard'>): Promise<Result<'review.discard'>> {
    const { taskId, from, to, path, oldPath = path, hunk } = request
    const paths = pathsOf(request)
    const discarded: Discarded = { path, oldPath: request.oldPath }
    const chosen = { discarded, keepsLineEnds: hunk !== undefined }
    const done = await this.rewinds.discard(taskId, async ({ git, root, now }) => {
      const isNamed = (change: { path: string }): boolean => paths.map(raw).includes(change.path)
      const stale = new MusterError('conflict', `${path} has changed since it was shown. Look at it again.`)
      if (!(await isWhole(git, root, from, to))) throw stale
      if ((await diffTrees(git, root, to, now.tree)).some(isNamed)) throw stale
      const changes = (await diffTrees(git, root, to, from)).filter(isNamed)
      if (changes.length === 0) throw new MusterError('not_found', `${path} has no change to discard.`)
      const old = changes.find((change) => change.path === raw(oldPath))?.content
      const fresh = changes.find((change) => change.path === raw(path))?.old
      // The only hunk of a file that was added or deleted, or of a link or a submodule, is the file.
      if (hunk === undefined || !old?.mode.startsWith('100') || !fresh?.mode.startsWith('100'))
        return { ...chosen, entries: changes }

      const { patch, isEncrypted } = await readablePatch(git, root, request)
      const [reading, writing] = isEncrypted
        ? [['--filters', `--path=${path}`], `--path=${path}`]
        : [['blob'], '--no-filters']
      const read = async (object: string): Promise<string> =>
        (await git(root, ['cat-file', ...reading, object])).bytes.toString('latin1')
      const content = withoutHunk(await read(old.object), await read(fresh.object), patch, hunk)
      if (content === undefined) throw new MusterError('not_found', `${path} has no hunk number ${hunk}.`)
      const { text: object } = await git(root, ['hash-object', '-w', writing, '--stdin'], {
        input: Buffer.from(content, 'latin1'),
      })
      const outline = outlineOf(patch, hunk)
      // A checkpoint is stored as plain text, which an encrypted file's lines must not be.
      discarded.hunk = outline && isEncrypted ? { ...outline, quote: '' } : outline
      return { ...chosen, entries: [{ path: raw(path), content: { mode: fresh.mode, object } }] }
    })
    this.context.store.timeline.add(taskId, 'files', describeDiscarded(discarded))
    return { ...done, paths, discarded }
  }

  private noteShown(tree: string, head: string | undefined): void {
    this.shownHeads.delete(tree)
    this.shownHeads.set(tree, head)
    for (const old of [...this.shownHeads.keys()].slice(0, -MOST_SHOWN)) this.shownHeads.delete(old)
  }

  private notes(taskId: string): Records<string> {
    return this.marks.of(taskId)
  }

  /** What the task has gained from others since an earlier moment is no change of its own, in any scope. */
  private async startOf(scope: Scope, scene: Scene): Promise<string> {
    const { task, root, git, now } = scene
    const forward = async (then: Moment): Promise<string> =>
      (await bringForward({ ...this.context, git }, { ...scene, head: now.head }, then)).tree
    if (scope === 'turn') {
      await this.checkpoints.settled(task.id)
      const start = this.checkpoints.list(task.id).findLast(({ kind }) => kind === 'before-turn')
      return start ? forward(await momentOf(git, root, start)) : now.tree
    }
    if (scope === 'unseen') {
      const [tree, head] =
        (await this.marking.run(task.id, async () => this.notes(task.id).get(SEEN)))?.split(' ') ?? []
      // If git has pruned some of it, everything counts as unseen.
      const start = tree && (await forward({ tree, head }).catch(() => undefined))
      if (start && (await isWhole(git, root, start, now.tree))) return start
    }
    if (!now.head) return emptyTree(git, root)
    return (scope !== 'uncommitted' && (await forkPoint(git, root, task, now.head))) || now.head
  }
}
