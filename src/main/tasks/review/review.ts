import type { Params, Result } from '@shared/contract'
import { MusterError } from '@shared/errors'
import { KiB, MiB } from '@shared/limits'
import type { Task } from '@shared/model'
import type { Scope } from '@shared/review'
import { changedFiles, patchOf, withoutHunk } from '../../git/diff-tree'
import { entriesIn } from '../../git/rewrite-files'
import { QUIETLY } from '../../git/snapshot'
import { hunksOf } from '../../providers/actions'
import type { Shelf } from '../../store/shelf'
import { checkoutOf, resolveBase } from '../checkout'
import type { TaskContext } from '../context'
import { refsOf } from './checkpoints'
import type { Checkpoints } from './checkpoints'

const MOST_FILES = 5000
const LARGE_PATCH = 400 * KiB
const HUGE_PATCH = 2.5 * MiB
const HUGE_FILE_BYTES = 32 * MiB
/** No file has this path. */
const SEEN = '/seen'

type File = Pick<Params<'review.diff'>, 'path' | 'oldPath'>
const pathsOf = ({ path, oldPath }: File): string[] => (oldPath ? [oldPath, path] : [path])

/** What a task has changed, and what the user does about it. */
export class Review {
  constructor(
    private readonly context: TaskContext,
    private readonly checkpoints: Checkpoints,
  ) {}

  async changes({
    taskId,
    scope = 'task',
    checkpointId,
  }: Params<'review.changes'>): Promise<Result<'review.changes'>> {
    const { task, root } = checkoutOf(this.context.store, taskId)
    const { tree: to, head, leftOut } = await this.checkpoints.snapshot(taskId)
    const from = checkpointId
      ? this.checkpoints.get(checkpointId).checkpoint.tree
      : await this.startOf(scope, task, root, head, to)
    const files = await changedFiles(this.context.git, root, from, to)
    const viewed = this.notes(taskId)
    return {
      files: files
        .slice(0, MOST_FILES)
        .map((file) => ({ ...file, viewed: viewed.get(file.path) === file.version })),
      moreFiles: Math.max(0, files.length - MOST_FILES),
      leftOut: leftOut.slice(0, 100),
      from,
      to,
    }
  }

  async diff(request: Params<'review.diff'>): Promise<Result<'review.diff'>> {
    const { git, store } = this.context
    const { taskId, from, to, path, oldPath = path, evenIfLarge } = request
    const { root } = checkoutOf(store, taskId)
    const sizes = await git(root, ['cat-file', '--batch-check=%(objectsize)', '-z'], {
      input: `${from}:${oldPath}\0${to}:${path}\0`,
    })
    if (sizes.text.split('\n').some((size) => Number(size) > HUGE_FILE_BYTES))
      return { patch: '', withheld: 'huge' }

    const whole = await patchOf(git, root, from, to, pathsOf(request))
    const hasHunks = /^@@/m.test(whole)
    const header = hasHunks ? whole.slice(0, whole.search(/^@@/m)) : whole
    if (/^Binary files /m.test(header)) return { patch: '', withheld: 'binary' }
    if (whole.length > (evenIfLarge ? HUGE_PATCH : LARGE_PATCH))
      return { patch: '', withheld: whole.length > HUGE_PATCH ? 'huge' : 'large' }
    const [, oldMode, newMode] = /^old mode (\d+)\nnew mode (\d+)/m.exec(header) ?? []
    return {
      patch: hasHunks ? hunksOf(whole) : '',
      note: oldMode && `Its mode changed from ${oldMode} to ${newMode}.`,
    }
  }

  markViewed({ taskId, path, version }: Params<'review.markViewed'>): void {
    const notes = this.notes(this.context.store.tasks.get(taskId).id)
    if (version) notes.set(path, version)
    else notes.delete(path)
  }

  async markSeen(taskId: string, tree: string): Promise<void> {
    await this.context.git(checkoutOf(this.context.store, taskId).root, [
      ...QUIETLY,
      'update-ref',
      `${refsOf(taskId)}/seen`,
      `${tree}^{tree}`,
    ])
    this.notes(taskId).set(SEEN, tree)
  }

  async discard(request: Params<'review.discard'>): Promise<Result<'review.discard'>> {
    const { taskId, from, to, path, oldPath = path, hunk } = request
    const paths = pathsOf(request)
    const { root } = checkoutOf(this.context.store, taskId)
    const undo = await this.checkpoints.change(taskId, async (git, now) => {
      const [before, shown, present] = await Promise.all(
        [from, to, now.tree].map((tree) => entriesIn(git, tree, paths)),
      )
      if (JSON.stringify(shown) !== JSON.stringify(present))
        throw new MusterError('conflict', `${path} has changed since it was shown. Look at it again.`)
      if (!before || JSON.stringify(before) === JSON.stringify(shown))
        throw new MusterError('not_found', `${path} has no change to discard.`)
      const [old, fresh] = [before.find((entry) => entry.path === oldPath)?.content, shown?.at(-1)?.content]
      // The only hunk of a file that was added or deleted is the file.
      if (hunk === undefined || !old || !fresh) return before

      const read = async (object: string): Promise<string> =>
        (await git(['cat-file', 'blob', object])).bytes.toString('latin1')
      const content = withoutHunk(
        await read(old.object),
        await read(fresh.object),
        await patchOf(this.context.git, root, from, to, paths),
        hunk,
      )
      if (content === undefined) throw new MusterError('not_found', `${path} has no hunk number ${hunk}.`)
      const { text: object } = await git(
        ['hash-object', '-w', '--no-filters', '--stdin'],
        Buffer.from(content, 'latin1'),
      )
      return [{ path, content: { mode: fresh.mode, object } }]
    })
    return { undo, paths }
  }

  /** Commits everything, as the user would: with their name, hooks and signature. */
  async commit(taskId: string, message: string): Promise<string> {
    const { git, store } = this.context
    const { task } = checkoutOf(store, taskId)
    if ((await this.checkpoints.snapshot(taskId)).hasUnmerged)
      throw new MusterError('conflict', `"${task.title}" has conflicts that are not marked as resolved.`)
    await git(task.path, ['add', '--all', '--', '.'])
    if ((await git(task.path, ['diff', '--cached', '--quiet'], { allow: [1] })).code === 0)
      throw new MusterError('conflict', 'There is nothing to commit.')
    await git(task.path, ['commit', '--quiet', '--file=-'], { input: message })
    return (await git(task.path, ['rev-parse', 'HEAD'])).text
  }

  private notes(taskId: string): Shelf<string> {
    return this.context.store.shelf(`review ${taskId}`)
  }

  private async startOf(
    scope: Scope,
    { id, base }: Task,
    root: string,
    head: string | undefined,
    now: string,
  ): Promise<string> {
    const { git } = this.context
    if (scope === 'turn') {
      await this.checkpoints.settled(id)
      return this.checkpoints.list(id).findLast(({ kind }) => kind === 'before-turn')?.tree ?? now
    }
    const seen = scope === 'unseen' && this.notes(id).get(SEEN)
    if (seen) return seen
    if (!head) return (await git(root, ['mktree'], { input: '' })).text
    const tip = scope !== 'uncommitted' && base && (await resolveBase(git, root, base))
    return (tip && (await git(root, ['merge-base', tip, head], { allow: [1] })).text) || head
  }
}
