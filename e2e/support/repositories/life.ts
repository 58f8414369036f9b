// One whole life of a task, the same in every layout.
import { existsSync, readdirSync, realpathSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import type { Params } from '@shared/contract'
import type { Task } from '@shared/model'
import { filesIn, stateOf } from '../checkouts'
import { TestEngine } from '../engine'
import { lines } from '../projects'
import { taskReaches } from '../work'
import type { World } from '../world'
import type { Layout, Made } from './layout'
import { FILTERED, Site } from './site'

const FIRST_EDIT = lines(40, { 2: 'committed' })
const SECOND_EDIT = lines(40, { 2: 'committed', 20: 'landed' })
/** It passes only on the task's work together with the colleague's. */
const CHECK =
  'cd "$(git rev-parse --show-toplevel)" && grep -q landed app/a.txt && grep -q "second key" app/keys.dat && test -e app/theirs.txt'

class Life {
  private engine!: TestEngine
  private task!: Task
  private readonly world: World
  private readonly checkout: string | null
  private readonly worktreesBefore: string

  constructor(
    private readonly site: Site,
    private readonly made: Made,
  ) {
    this.world = site.world
    this.checkout = made.checkout === undefined ? made.project : made.checkout
    this.worktreesBefore = this.worktrees()
    this.world.write(join(made.project, 'muster.json'), JSON.stringify({ check: CHECK }))
    if (this.checkout) this.world.write(join(this.checkout, 'app/mine.txt'), 'unsaved\n')
  }

  private get worktree(): string {
    return this.task.worktree ?? ''
  }

  private git = (...args: string[]) => this.world.git(this.worktree, ...args)
  private inProject = (...args: string[]) => this.world.git(this.made.project, ...args)
  private onOrigin = (...args: string[]) =>
    this.world.git(this.world.root, `--git-dir=${this.site.origin}`, ...args)
  private read = (path: string) => this.world.read(join(this.worktree, path))
  private write = (path: string, text: string) => this.world.write(join(this.worktree, path), text)
  private changes = (scope?: Params<'review.changes'>['scope'], taskId = this.task.id) =>
    this.engine.call('review.changes', { taskId, scope })

  private worktrees(): string {
    return (
      this.world
        .git(this.made.project, 'worktree', 'list', '--porcelain')
        .match(/^worktree .*/gm)
        ?.join() ?? ''
    )
  }

  async create(): Promise<void> {
    const { world, made, checkout } = this
    const before = checkout && filesIn(checkout)
    this.engine = await TestEngine.start(world)
    await this.engine.call('projects.add', { path: made.project, trust: true })
    this.task = await this.engine.task(made.project)
    expect(this.task).toMatchObject({ base: 'main', warnings: [] })
    expect(this.git('rev-parse', '--show-toplevel')).toBe(this.worktree)
    expect(world.git(this.task.path, 'rev-parse', '--show-prefix')).toBe(
      this.inProject('rev-parse', '--show-prefix'),
    )
    expect([this.read('app/a.txt'), this.git('status', '--porcelain', '-uall')]).toEqual([lines(40), ''])
    expect(checkout && filesIn(checkout)).toEqual(before)
    made.expectWorktree?.(this.worktree)
  }

  async edit(): Promise<void> {
    this.write('app/a.txt', lines(40, { 2: 'committed', 38: 'discarded' }))
    this.write(FILTERED, 'second key\n')
    this.write('.env', 'SECRET=1\n')
    rmSync(join(this.worktree, 'app/gone.txt'))
    await expect
      .poll(() => this.engine.latest(this.task))
      .toMatchObject({ stage: 'review', changes: { files: 3 } })
  }

  async review(): Promise<void> {
    const { files, from, to } = await this.changes()
    expect(files.map(({ path }) => path)).toEqual(['app/a.txt', 'app/gone.txt', FILTERED])
    const file = { taskId: this.task.id, from, to, path: 'app/a.txt' }
    expect((await this.engine.call('review.diff', file)).patch).toContain('\n-line 2\n+committed\n')
    await this.engine.call('review.markSeen', { taskId: this.task.id, to })
    await this.engine.call('review.discard', { ...file, hunk: 1 })
    expect(this.read('app/a.txt')).toBe(FIRST_EDIT)
    expect((await this.changes('unseen')).files.map(({ path }) => path)).toEqual(['app/a.txt'])
  }

  async commit(): Promise<void> {
    const { to } = await this.changes('uncommitted')
    const { commit } = await this.engine.call('review.commit', { taskId: this.task.id, message: 'Work', to })
    expect(this.git('rev-parse', 'HEAD', 'HEAD^{tree}')).toBe(`${commit}\n${to}`)
    expect(this.git('status', '--porcelain', '-uall')).toBe('')
    this.made.expectCommit?.(this.worktree, commit)
  }

  async rewind(): Promise<void> {
    this.write('app/a.txt', SECOND_EDIT)
    const wanted = filesIn(this.worktree)
    const { checkpoint } = await this.engine.call('checkpoints.create', { taskId: this.task.id })
    for (const path of ['app/a.txt', 'app/stray/new.txt', FILTERED]) this.write(path, 'wrong\n')
    const wrong = filesIn(this.worktree)
    const { undo } = await this.engine.call('checkpoints.restore', { id: checkpoint.id })
    expect(filesIn(this.worktree)).toEqual(wanted)
    await this.engine.call('checkpoints.restore', { id: undo })
    expect(filesIn(this.worktree)).toEqual(wrong)
    await this.engine.call('checkpoints.restore', { id: checkpoint.id })
  }

  async push(): Promise<void> {
    const branch = this.task.branch ?? ''
    await this.engine.call('tasks.push', { id: this.task.id })
    expect(this.onOrigin('rev-parse', branch)).toBe(this.git('rev-parse', 'HEAD'))
    this.made.expectPushed?.(branch)
  }

  /** What an engine knew of the layout must not be needed by the next. */
  async restart(): Promise<void> {
    await this.engine.stop()
    expect(this.engine.stderr).toBe('')
    this.engine = await TestEngine.start(this.world)
  }

  async land(): Promise<void> {
    const { checkout, world, made } = this
    const { to } = await this.changes()
    this.site.publish({ 'app/theirs.txt': 'theirs\n' })
    const result = await this.engine.call('tasks.land', { id: this.task.id, to, push: true })
    expect(result).toEqual({
      landed: true,
      commit: this.inProject('rev-parse', 'main'),
      note: expect.stringMatching(/Pushed to origin\.$/),
    })
    expect(this.onOrigin('rev-parse', 'main')).toBe(result.commit)
    made.expectPushed?.('main')
    made.expectCommit?.(this.worktree, 'main')
    expect(this.git('diff-tree', '-r', '--name-only', 'main^', 'main')).toBe(
      `app/a.txt\napp/gone.txt\n${FILTERED}`,
    )
    expect([this.git('rev-parse', 'HEAD'), this.git('status', '--porcelain', '-uall')]).toEqual([
      result.commit,
      '',
    ])
    await taskReaches(this.engine, this.task.id, { stage: 'landed' })
    if (!checkout) return
    const read = (path: string) => world.read(join(checkout, path))
    expect(['app/a.txt', FILTERED, 'app/gone.txt', 'app/mine.txt'].map(read)).toEqual([
      SECOND_EDIT,
      'second key\n',
      '',
      'unsaved\n',
    ])
    expect(read('app/theirs.txt')).toBe('theirs\n')
    expect(world.git(made.foundFrom ?? checkout, 'status', '--porcelain', '-uno')).toBe(' M app/mine.txt')
  }

  async archiveAndRestore(): Promise<void> {
    const { id } = this.task
    this.write('app/a.txt', 'staged\n')
    this.git('add', 'app/a.txt')
    this.write('app/a.txt', 'unstaged\n')
    this.write(FILTERED, 'third key\n')
    this.write('app/untracked.txt', 'untracked\n')
    const before = stateOf(this.world, this.worktree)
    await this.engine.call('tasks.archive', { id })
    expect([existsSync(this.worktree), this.worktrees()]).toEqual([false, this.worktreesBefore])
    this.inProject('gc', '--quiet', '--prune=now')
    this.task = (await this.engine.call('tasks.restore', { id })).task
    expect(this.task.warnings).toEqual([])
    expect(stateOf(this.world, this.worktree)).toEqual(before)
    this.made.expectWorktree?.(this.worktree)
  }

  async delete(): Promise<void> {
    const { id } = this.task
    await expect(this.engine.call('tasks.delete', { id })).rejects.toMatchObject({ kind: 'conflict' })
    const { uncommitted, confirmations } = await this.engine.call('tasks.inspect', { id })
    expect(uncommitted).toBe(3)
    await this.engine.call('tasks.delete', { id, confirm: confirmations.delete, deleteBranch: true })
    expect([existsSync(this.worktree), this.worktrees()]).toEqual([false, this.worktreesBefore])
    expect(this.inProject('for-each-ref', 'refs/muster', 'refs/heads/muster')).toBe('')
    const commonDir = this.inProject('rev-parse', '--path-format=absolute', '--git-common-dir')
    const left = readdirSync(realpathSync(commonDir), { recursive: true, encoding: 'utf8' })
    expect(left.filter((path) => /^muster-|^muster\/archives\/|\.lock$/.test(path))).toEqual([])
    this.inProject('fsck', '--connectivity-only')
  }

  /** A task in the project's own folder sees the user's edit, or says why it cannot. */
  async workInPlace(): Promise<void> {
    const { id } = await this.engine.task(this.made.project, { inPlace: true })
    const isBare = this.inProject('rev-parse', '--is-bare-repository') === 'true'
    if (isBare) return expect(this.changes('task', id)).rejects.toThrow(/bare repository/)
    const root = this.inProject('rev-parse', '--show-toplevel')
    this.world.write(join(root, 'app/in-place.txt'), 'here\n')
    const { files } = await this.changes('uncommitted', id)
    expect(files.map(({ path }) => path)).toContain('app/in-place.txt')
    await expect.poll(() => this.engine.latest({ id })?.changes?.files).toBe(files.length)
    const { commit } = await this.engine.call('review.commit', { taskId: id, message: 'Mine' })
    expect(this.inProject('show', '--no-show-signature', `${commit}:app/in-place.txt`)).toBe('here')
  }

  async end(): Promise<void> {
    await this.engine.stop()
    expect(this.engine.stderr).toBe('')
  }
}

export async function liveThrough(world: World, { initFlags, make }: Layout): Promise<void> {
  const site = new Site(world, initFlags)
  const life = new Life(site, make(site))
  await life.create()
  await life.edit()
  await life.review()
  await life.commit()
  await life.rewind()
  await life.restart()
  await life.push()
  await life.land()
  await life.archiveAndRestore()
  await life.delete()
  await life.workInPlace()
  await life.end()
}
