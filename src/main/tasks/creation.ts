import { randomUUID } from 'node:crypto'
import { existsSync, mkdirSync, realpathSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { isAbsolute, join, resolve } from 'node:path'
import type { Params } from '@shared/contract'
import { MusterError, messageOf } from '@shared/errors'
import { LIMITS } from '@shared/limits'
import type { Project, Task } from '@shared/model'
import type { Settings } from '@shared/settings'
import { oneLine } from '@shared/text'
import { createBranch, currentBranch, deleteBranchAt, listBranches } from '../git/branches'
import type { Branches } from '../git/branches'
import { checkOutFiles } from '../git/checkout'
import { emptyCommit } from '../git/commit-tree'
import type { Git } from '../git/git'
import { findRepository, resolveCommit } from '../git/rev-parse'
import type { Repository } from '../git/rev-parse'
import { populateSubmodules } from '../git/submodules'
import { addEmptyWorktree, deleteWorktree, worktreeRecord } from '../git/worktree'
import { isFolder } from '../store/files'
import { expandHome } from '../store/home'
import type { Shelf } from '../store/shelf'
import type { Store } from '../store/store'
import { KeyedQueue } from './keyed-queue'
import { clashes, firstFree, slugOf, titleFromPrompt } from './naming'
import { realFolder } from './projects'

/** Written before anything is made, and deleted with the task's own record. One that is left gets undone. */
interface Intent {
  taskId: string
  commonDir: string
  worktree: string
  branch: string
  commit: string
}

type Draft = Pick<Task, 'id' | 'projectId' | 'title' | 'createdAt'>

/** Makes a task whole, or leaves nothing behind. */
export class TaskCreation {
  private readonly intents: Shelf<Intent>
  private readonly repositories = new KeyedQueue()

  constructor(
    private readonly store: Store,
    private readonly git: Git,
    private readonly settings: () => Settings,
  ) {
    this.intents = store.shelf('creations')
  }

  /** Undoes what a killed engine had begun. */
  async recover(): Promise<void> {
    for (const intent of this.intents.all()) await this.undo(intent)
  }

  async create(params: Params<'tasks.create'>): Promise<Task> {
    const project = this.store.projects.get(params.projectId)
    const title =
      oneLine(params.title ?? '', LIMITS.titleLength) || titleFromPrompt(params.prompt ?? '') || 'New task'
    const draft = { id: randomUUID(), projectId: project.id, title, createdAt: Date.now() }
    const repository = await findRepository(this.git, realFolder(project.path))
    if (repository && !params.inPlace) return this.createWorktree(draft, project, repository, params.base)

    if (params.base) throw new MusterError('invalid', 'A task in the folder itself has no base branch.')
    const branch = (repository && (await currentBranch(this.git, project.path))) ?? null
    return this.store.tasks.put({ ...draft, path: project.path, branch, base: null, warnings: [] })
  }

  private async createWorktree(
    draft: Draft,
    project: Project,
    repository: Repository,
    wantedBase?: string,
  ): Promise<Task> {
    const { git } = this
    const { commonDir, prefix } = repository
    try {
      const { intent, base, warnings } = await this.repositories.run(commonDir, async () => {
        const branches = await listBranches(git, project.path)
        const start = await this.chooseStart(project, branches, wantedBase)
        const names = this.chooseNames(draft.title, project, commonDir, branches)
        const planned = this.intents.set(draft.id, {
          taskId: draft.id,
          commonDir,
          commit: start.commit,
          ...names,
        })
        await createBranch(git, project.path, planned.branch, planned.commit)
        await addEmptyWorktree(git, project.path, planned.worktree, planned.branch)
        return { ...start, intent: planned }
      })
      const { worktree, branch } = intent
      warnings.push(...(await checkOutFiles(git, worktree)))
      warnings.push(
        ...(await populateSubmodules(git, worktree, resolve(project.path, prefix.replace(/[^/]+/g, '..')))),
      )
      const path = resolve(worktree, prefix)
      mkdirSync(path, { recursive: true })
      this.store.projects.get(project.id)
      return this.store.tasks.put({ ...draft, path, worktree, branch, base, warnings }, () =>
        this.intents.delete(draft.id),
      )
    } catch (error) {
      const intent = this.intents.get(draft.id)
      // If this fails too, the intent stays and the next start finishes the job.
      if (intent) await this.repositories.run(commonDir, () => this.undo(intent)).catch(() => undefined)
      throw error
    }
  }

  private async chooseStart(
    project: Project,
    branches: Branches,
    wanted?: string,
  ): Promise<{ base: string; commit: string; warnings: string[] }> {
    const base = wanted ?? branches.defaultBranch ?? 'HEAD'
    // A tag of the same name would otherwise win.
    const commit = await resolveCommit(
      this.git,
      project.path,
      branches.local.includes(base) ? `refs/heads/${base}` : base,
    )
    if (commit) return { base: base === 'HEAD' ? commit : base, commit, warnings: [] }
    if (base !== branches.defaultBranch) {
      throw new MusterError('not_found', `${project.name} has no branch, tag or commit named "${base}".`)
    }
    const warning = `${base} has no commit yet, so this task starts from an empty folder.`
    return { base, commit: await emptyCommit(this.git, project.path), warnings: [warning] }
  }

  private chooseNames(
    title: string,
    project: Project,
    commonDir: string,
    { local }: Branches,
  ): Pick<Intent, 'worktree' | 'branch'> {
    const { branchPrefix } = this.settings()
    const folder = this.worktreeFolder(project)
    const isPrefixBlocked = local.some((name) =>
      branchPrefix.toLowerCase().startsWith(`${name.toLowerCase()}/`),
    )
    const prefix = isPrefixBlocked ? branchPrefix.replaceAll('/', '-') : branchPrefix
    const claimed = new Set(
      [...this.store.tasks.all(), ...this.intents.all()].map(({ worktree }) => worktree),
    )
    const slug = firstFree(slugOf(title), (name) => {
      const path = join(folder, name)
      return (
        clashes(prefix + name, local) ||
        claimed.has(path) ||
        existsSync(path) ||
        Boolean(worktreeRecord(commonDir, path))
      )
    })
    return { worktree: join(folder, slug), branch: prefix + slug }
  }

  private worktreeFolder(project: Project): string {
    const root = expandHome(this.settings().worktreeRoot)
    if (!isAbsolute(root))
      throw new MusterError('invalid', `The worktreeRoot setting must be a full path, not "${root}".`)
    const folder = join(root, slugOf(project.name, 'project'))
    try {
      mkdirSync(folder, { recursive: true })
      return realpathSync.native(folder)
    } catch (error) {
      throw new MusterError(
        'failed',
        `Could not make ${folder} for worktrees (see the worktreeRoot setting): ${messageOf(error)}`,
      )
    }
  }

  private async undo({ taskId, commonDir, worktree, branch, commit }: Intent): Promise<void> {
    await deleteWorktree(commonDir, worktree)
    if (isFolder(commonDir)) {
      // A git that was killed leaves its lock on a branch that nobody else knows of.
      await rm(join(commonDir, 'refs', 'heads', `${branch}.lock`), { force: true }).catch(() => undefined)
      await deleteBranchAt(this.git, commonDir, branch, commit)
    }
    this.intents.delete(taskId)
  }
}
