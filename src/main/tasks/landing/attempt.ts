import { existsSync, mkdirSync, realpathSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { MusterError } from '@shared/errors'
import type { Task } from '@shared/model'
import type { Landing, Strategy } from '@shared/review'
import { asList, plural } from '@shared/text'
import { checkOutFiles } from '../../git/checkout'
import { fields, reasonIn } from '../../git/git'
import { trialMerge } from '../../git/merge-tree'
import { resolveCommit } from '../../git/rev-parse'
import { QUIETLY } from '../../git/snapshot'
import type { Snapshot } from '../../git/snapshot'
import { populateSubmodules } from '../../git/submodules'
import { gitFolderOf } from '../../git/worktree'
import type { Processes } from '../../processes/processes'
import { checkoutOf, refuseIfAtWork } from '../checkout'
import { repositoryOf } from '../context'
import type { TaskContext } from '../context'
import { copyFiles } from '../copy-files'
import { placeOfTask } from '../place'
import type { ProjectConfigs } from '../project-config'
import type { Checkpoints } from '../review/checkpoints'
import { advanceBranch, branchBeingRebased } from './advance'
import { runCommands } from './check'

/** The base may move while the check runs. */
const MOST_TRIES = 3

export interface LandingParts {
  context: TaskContext
  configs: ProjectConfigs
  checkpoints: Checkpoints
  processes: Processes
}

export interface Order {
  taskId: string
  strategy: Strategy
  message?: string
  signal: AbortSignal
  report: (progress: Pick<Landing, 'state' | 'commit'>) => void
}

/** A failure that the task's agent could mend. */
export class Setback extends Error {
  constructor(
    readonly failure: 'conflict' | 'check',
    message: string,
    readonly output: string,
  ) {
    super(message)
  }
}

/** One try at landing a task. Until its last step it changes nothing but a scratch worktree. */
export class Attempt {
  private readonly task: Task
  private readonly root: string
  private readonly base: string
  private readonly scratch: string
  private readonly debrisId: string

  constructor(
    private readonly parts: LandingParts,
    private readonly order: Order,
  ) {
    const { task, root } = checkoutOf(parts.context.store, order.taskId)
    if (!task.worktree || !task.base)
      throw new MusterError(
        'unsupported',
        `"${task.title}" works in the project's own folder, so there is nothing to land.`,
      )
    ;[this.task, this.root, this.base] = [task, root, task.base]
    this.scratch = join(realpathSync.native(dirname(parts.context.scratchFolder)), 'landing', task.id)
    this.debrisId = `landing ${task.id}`
  }

  /** Resolves to the base's new commit. */
  async run(): Promise<string> {
    const { git, journal } = this.parts.context
    const { snapshot, tip } = await this.ownWork()
    for (let tries = 0; tries < MOST_TRIES; tries++) {
      this.order.report({ state: 'merging' })
      const from = await this.baseCommit()
      try {
        const result = from ? await this.combine(from, tip) : tip
        await this.check(result)
        this.order.signal.throwIfAborted()
        // Noted first, so that after a crash it can be told whether the base got it.
        this.order.report({ state: 'merging', commit: result })
        if (!(await advanceBranch(git, this.root, this.base, from, result))) continue
        await this.bringTaskLevel(snapshot, result)
        return result
      } finally {
        await journal.clear(this.debrisId).catch(() => undefined)
      }
    }
    throw new MusterError(
      'conflict',
      `${this.base} moved ${MOST_TRIES} times while the task was being landed. Try again.`,
    )
  }

  /** The task's files as a commit, with what is uncommitted on top. Its own branch is left alone. */
  private async ownWork(): Promise<{ snapshot: Snapshot; tip: string }> {
    const { context, checkpoints } = this.parts
    const { task, root } = this
    refuseIfAtWork(context.store, task)
    const snapshot = await checkpoints.snapshot(task.id)
    const { tree, head, leftOut, hasUnmerged } = snapshot
    if (hasUnmerged || branchBeingRebased(root) || existsSync(join(gitFolderOf(root) ?? root, 'MERGE_HEAD')))
      throw new MusterError(
        'conflict',
        `"${task.title}" is in the middle of a merge or rebase. Finish that first.`,
      )
    if (leftOut.length > 0)
      throw new MusterError(
        'too_large',
        `${leftOut[0]} is too large, unreadable or a repository of its own. Commit, ignore or remove it first.`,
      )
    const isClean = head && tree === (await this.treeOf(head))
    return {
      snapshot,
      tip: isClean ? head : await this.commit(tree, head ? [head] : [], this.order.message || task.title),
    }
  }

  /** Nothing for a branch that has no commit yet. */
  private async baseCommit(): Promise<string | undefined> {
    const { git, store } = this.parts.context
    const commit = await resolveCommit(git, this.root, `refs/heads/${this.base}`)
    const { path } = store.projects.get(this.task.projectId)
    if (
      commit ||
      (await git(path, ['symbolic-ref', '--quiet', '--short', 'HEAD'], { allow: [1] })).text === this.base
    )
      return commit
    throw new MusterError(
      'unsupported',
      `The task's base, ${this.base}, is not a local branch. Open a pull request instead.`,
    )
  }

  private async combine(base: string, tip: string): Promise<string> {
    const { strategy, message } = this.order
    const { git } = this.parts.context
    const { tree, isClean, paths } = await trialMerge(git, this.root, base, tip)
    if (!isClean) throw this.conflictIn(paths)
    if (tree === (await this.treeOf(base)))
      throw new MusterError('conflict', `There is nothing to land: ${this.base} already has all of it.`)
    if (strategy === 'squash') return this.commit(tree, [base], message || this.task.title)
    if (strategy === 'merge')
      return this.commit(tree, [base, tip], message || `Merge ${this.task.branch ?? this.task.title}`)

    await this.checkOut(tip)
    const settings = ['rebase.updateRefs=false', 'rebase.autoSquash=false', 'rerere.enabled=false'].flatMap(
      (setting) => ['-c', setting],
    )
    const { code, stderr } = await git(this.scratch, [...QUIETLY, ...settings, 'rebase', '--quiet', base], {
      allow: [1],
    })
    if (code === 0) return (await git(this.scratch, ['rev-parse', 'HEAD'])).text
    const unmerged = fields(await git(this.scratch, ['diff', '--name-only', '-z', '--diff-filter=U']))
    throw unmerged.length > 0
      ? this.conflictIn(unmerged)
      : new MusterError('failed', `git rebase failed: ${reasonIn(stderr)}`)
  }

  private conflictIn(paths: string[]): Setback {
    const where = paths.length === 1 ? paths[0] : plural(paths.length, 'file')
    return new Setback(
      'conflict',
      `There is a conflict with ${this.base} in ${where}.`,
      paths.slice(0, 100).join('\n'),
    )
  }

  /** In a fresh worktree, set up as a task's would be, so that nothing but that commit can make it pass. */
  private async check(commit: string): Promise<void> {
    const { context, configs, processes } = this.parts
    const { git, store } = context
    const { task, root, scratch, order } = this
    const { config, isTrusted, path, problems } = configs.read(task.projectId)
    // A file that cannot be read may well have a check in it.
    if (problems.length > 0 && asList(config.check).length === 0)
      throw new MusterError('invalid', `Nothing was landed, since no check could be read. ${problems[0]}`)
    if (asList(config.check).length === 0) return
    if (!isTrusted)
      throw new MusterError('untrusted', `${path} has a check, but has not been trusted in its present form.`)

    order.report({ state: 'checking' })
    if (!existsSync(scratch)) await this.checkOut(commit)
    await populateSubmodules(git, scratch, root)
    const cwd = join(scratch, relative(root, task.path))
    await copyFiles(store.projects.get(task.projectId).path, cwd, asList(config.copy))
    const env = { ...placeOfTask(store, task.id).env, MUSTER_TASK_PATH: cwd }
    for (const [name, commands] of [
      ['set-up before the check', asList(config.setup)],
      ['check', asList(config.check)],
    ] as const) {
      const { passed, output } =
        commands.length > 0
          ? await runCommands(processes, commands, { cwd, env, signal: order.signal })
          : { passed: true, output: '' }
      order.signal.throwIfAborted()
      if (!passed) throw new Setback('check', `The ${name} failed.`, output)
    }
  }

  private async checkOut(commit: string): Promise<void> {
    const { git, journal, store, repositories } = this.parts.context
    const { commonDir } = await repositoryOf(git, store.projects.get(this.task.projectId))
    journal.note({ taskId: this.debrisId, commonDir, worktree: this.scratch })
    mkdirSync(dirname(this.scratch), { recursive: true })
    await repositories.run(commonDir, () =>
      git(this.root, ['worktree', 'add', '--quiet', '--no-checkout', '--detach', '--', this.scratch, commit]),
    )
    await checkOutFiles(git, this.scratch)
  }

  /** So that it shows no changes and can go on. Its own commits stay in a checkpoint. One that has moved on is left as it is. */
  private async bringTaskLevel(landed: Snapshot, result: string): Promise<void> {
    const { context, checkpoints } = this.parts
    const { git, store } = context
    try {
      await checkpoints.rewrite(this.task.id, 'landing', async (_, { tree, head }) => {
        refuseIfAtWork(store, this.task)
        if (tree !== landed.tree || head !== landed.head) throw new Error('It has changed since.')
        return this.treeOf(result)
      })
      await git(this.root, ['update-ref', '-m', 'muster: landed', 'HEAD', result, landed.head ?? ''])
      await git(this.root, ['reset', '--quiet'])
    } catch {
      // The base has its work either way.
    }
  }

  private async treeOf(commit: string): Promise<string> {
    return (await this.parts.context.git(this.root, ['rev-parse', `${commit}^{tree}`])).text
  }

  /** In the user's name, and signed if their commits are. */
  private async commit(tree: string, parents: string[], message: string): Promise<string> {
    const { git } = this.parts.context
    const signs =
      (await git(this.root, ['config', '--bool', 'commit.gpgSign'], { allow: [1] })).text === 'true'
    const args = [
      'commit-tree',
      ...(signs ? ['-S'] : []),
      ...parents.flatMap((parent) => ['-p', parent]),
      tree,
    ]
    return (await git(this.root, args, { input: `${message.trim()}\n` })).text
  }
}
