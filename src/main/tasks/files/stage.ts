// A change of a checkout that is all or nothing. Whatever is slow or needs room happens beside the checkout. Then the
// plan is written down, the files are swapped in, the branch moves, and the prepared index replaces the real one.
// The name of the plan's file says how far that got, so `settle` can finish or undo it after a failure or a kill.
import { randomUUID } from 'node:crypto'
import * as fs from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { MusterError, codeOf } from '@shared/errors'
import type { Git } from '../../git/git'
import { isAncestor, resolveCommit } from '../../git/rev-parse'
import { QUIETLY, copyIndex, onIndex } from '../../git/snapshot'
import { diffTrees } from '../../git/trees'
import { requireGitFolder } from '../../git/worktree'
import { isFolder, removeFolder, moveFile } from '../../store/files'
import { foldersAround, putIn, stampAt, takeOut } from './moves'
import type { Folder, Move, Places } from './moves'

const LOCK_RETRY_DELAYS_MS = [100, 300, 1000]
const PHASES = ['planned', 'swapped', 'done'] as const
type Phase = (typeof PHASES)[number]

/** Where a stage is. The journal keeps this. */
export interface StageNote {
  id: string
  root: string
  gitFolder: string
}

/** A move of the checkout's HEAD that belongs to the change. */
export interface HeadMove {
  /** The ref that is written. */
  ref: string
  from?: string
  /** Unknown beforehand for a commit of the prepared index. */
  to?: string
  /** Whether what was staged is to stay staged. */
  keepsStaged?: boolean
}

interface Plan {
  moves: Move[]
  folders: Folder[]
  head?: HeadMove
  indexStamp?: string
}

/** Another git has written the index since the stage copied it. Preparing again will do. */
export class IndexChanged extends MusterError {
  constructor(root: string) {
    super('conflict', `Another git keeps changing ${root}, so nothing was changed. Try again.`)
  }
}

export class Stage implements Places {
  readonly root: string
  readonly incoming: string
  readonly outgoing: string
  /** A copy of the checkout's index, to work on. It becomes the real one if HEAD moves. */
  readonly index: string
  private readonly records: string
  private readonly files: string
  private readonly realIndex: string
  private readonly lock: string
  private copied: { stamp?: string; time?: Date } = {}

  constructor(readonly note: StageNote) {
    const { id, root, gitFolder } = note
    this.root = root
    this.records = join(gitFolder, `muster-${id}`)
    // A rename cannot leave its disk, and only the checkout itself is sure to be on that.
    this.files = gitFolder === join(root, '.git') ? join(this.records, 'files') : join(root, `.muster-${id}`)
    this.incoming = join(this.files, 'new')
    this.outgoing = join(this.files, 'old')
    this.index = join(this.records, 'index')
    this.realIndex = join(gitFolder, 'index')
    this.lock = `${this.realIndex}.lock`
  }

  static for(root: string): Stage {
    return new Stage({ id: randomUUID().slice(0, 8), root, gitFolder: requireGitFolder(root) })
  }

  open(): void {
    fs.mkdirSync(this.records, { mode: 0o700 })
    const stamp = stampAt(this.realIndex)
    this.copied = { stamp, time: copyIndex(this.realIndex, this.index) }
  }

  /** Call before preparing files. Git sees nothing of the folder. */
  makeRoom(): void {
    fs.mkdirSync(this.files, { mode: 0o700 })
    fs.writeFileSync(join(this.files, '.gitignore'), '*\n')
    for (const folder of [this.incoming, this.outgoing]) fs.mkdirSync(folder)
  }

  /** `folders` are to exist afterwards, even if empty. `moveHead` does what `head` describes. */
  async swap(
    moves: Move[],
    folders: Folder[],
    head?: HeadMove & { moveHead: () => Promise<unknown> },
  ): Promise<void> {
    const plan: Plan = {
      moves,
      folders: foldersAround(this.root, moves),
      head,
      indexStamp: this.copied.stamp,
    }
    // Git distrusts entries that are as new as their index. Those must stay distrusted.
    if (head?.to && this.copied.time) fs.utimesSync(this.index, this.copied.time, this.copied.time)
    fs.writeFileSync(join(this.records, 'plan'), JSON.stringify(plan), { flush: true })
    moveFile(join(this.records, 'plan'), join(this.records, 'planned'))
    if (head) await this.lockIndex(Boolean(head.to))
    // A commit's hooks may take long, and run git themselves. It was enough to see that the lock can be had.
    if (head && !head.to) this.unlockIndex()
    if (moves.length + folders.length > 0) await putIn(this, moves, folders)
    this.enter(head ? 'swapped' : 'done')
    if (!head) return
    await head.moveHead()
    this.enter('done')
  }

  /** Finishes the change or undoes it, says which, and can be repeated. */
  async decide(git: Git): Promise<boolean> {
    const { phase } = this
    if (!phase) return false
    const plan = JSON.parse(fs.readFileSync(join(this.records, phase), 'utf8')) as Plan
    if (phase === 'swapped' && plan.head) {
      await this.dropStaleLocks(git, plan.head)
      this.enter((await this.hasMoved(git, plan.head)) ? 'done' : 'planned')
    }
    const isDone = this.phase === 'done'
    if (isDone && plan.head) await this.installIndex(git, plan.head, plan.indexStamp)
    if (!isDone && plan.moves.length > 0)
      takeOut(this, plan.moves, plan.folders, await this.committedSince(git, plan))
    return isDone
  }

  /** Its disk may only be away for a while. */
  get isReachable(): boolean {
    return isFolder(this.root) && isFolder(this.note.gitFolder)
  }

  get isDone(): boolean {
    return this.phase === 'done'
  }

  /** Only after `decide`. */
  async remove(): Promise<void> {
    this.unlockIndex()
    for (const phase of PHASES) fs.rmSync(join(this.records, phase), { force: true })
    // In this order, so that git never sees the files.
    for (const folder of [this.incoming, this.outgoing, this.files, this.records]) await removeFolder(folder)
  }

  private get phase(): Phase | undefined {
    return PHASES.find((phase) => fs.existsSync(join(this.records, phase)))
  }

  private enter(phase: Phase): void {
    moveFile(join(this.records, this.phase ?? ''), join(this.records, phase))
  }

  private get holdsLock(): boolean {
    const size = fs.statSync(this.lock, { throwIfNoEntry: false })?.size
    return size === this.note.id.length && fs.readFileSync(this.lock, 'utf8') === this.note.id
  }

  private tryLock(): boolean {
    try {
      fs.writeFileSync(this.lock, this.note.id, { flag: 'wx' })
      return true
    } catch (error) {
      if (codeOf(error) === 'EEXIST') return this.holdsLock
      fs.rmSync(this.lock, { force: true })
      throw error
    }
  }

  /** Git's own lock, so that nobody commits or switches branch while the files are half swapped. */
  private async lockIndex(mustBeAsCopied: boolean): Promise<void> {
    for (const waitMs of LOCK_RETRY_DELAYS_MS) if (!this.tryLock()) await delay(waitMs)
    if (!this.tryLock())
      throw new MusterError(
        'conflict',
        `Another git is at work in ${this.root}. If none is, delete ${this.lock}.`,
      )
    if (mustBeAsCopied && stampAt(this.realIndex) !== this.copied.stamp) throw new IndexChanged(this.root)
  }

  private unlockIndex(): void {
    if (this.holdsLock) fs.rmSync(this.lock)
  }

  private async hasMoved(git: Git, { ref, from, to }: HeadMove): Promise<boolean> {
    const now = await resolveCommit(git, this.root, ref)
    if (to) return now === to || (now !== from && isAncestor(git, this.root, to, ref))
    if (now === from) return false
    const compare = ['diff-index', '--cached', '--quiet', ref, '--']
    return (await onIndex(git, this.root, this.index)(compare, { allow: [1, 128] })).code === 0
  }

  /** A git that was killed while it moved the ref leaves these. The ref's has the commit in it. */
  private async dropStaleLocks(git: Git, { ref, to }: HeadMove): Promise<void> {
    const args = ['rev-parse', '--path-format=absolute', '--git-path', `${ref}.lock`]
    const lock = (await git(this.root, args)).text
    if (!fs.existsSync(lock) || fs.readFileSync(lock, 'utf8').trim() !== to) return
    for (const path of [lock, join(this.note.gitFolder, 'HEAD.lock')]) fs.rmSync(path, { force: true })
  }

  private async installIndex(git: Git, head: HeadMove, stamp: string | undefined): Promise<void> {
    if (!fs.existsSync(this.index)) return
    const isUntouched = (this.holdsLock || this.tryLock()) && stampAt(this.realIndex) === stamp
    if (isUntouched) moveFile(this.index, this.realIndex)
    this.unlockIndex()
    if (isUntouched) {
      // Or the swapped files would be read again at every look.
      await git(this.root, [...QUIETLY, 'update-index', '-q', '--refresh'], { allow: 'any' })
      return
    }
    const { from, to, keepsStaged } = head
    if (to && (await resolveCommit(git, this.root, 'HEAD')) !== to) return
    const trees = keepsStaged && from && to ? ['-m', from, to] : ['--reset', 'HEAD']
    await git(this.root, ['read-tree', '-i', ...trees], { allow: keepsStaged ? [128] : [] })
  }

  /** After a kill, the user may have removed the lock and gone on. What they have committed since is theirs. */
  private async committedSince(git: Git, { head }: Plan): Promise<(path: string) => boolean> {
    const now = head?.from && !this.holdsLock && (await resolveCommit(git, this.root, 'HEAD'))
    const changes = now && head.from ? await diffTrees(git, this.root, head.from, now) : []
    const paths = new Set(changes.map(({ path }) => path))
    return (path) => paths.has(path)
  }
}
