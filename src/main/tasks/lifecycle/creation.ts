import { randomUUID } from 'node:crypto'
import { existsSync, mkdirSync, realpathSync } from 'node:fs'
import { basename, isAbsolute, join, relative, resolve } from 'node:path'
import type { Params } from '@shared/contract'
import { MusterError, messageOf } from '@shared/errors'
import { LIMITS } from '@shared/limits'
import type { Project, Task } from '@shared/model'
import { oneLine } from '@shared/text'
import { createBranch, currentBranch, listBranches } from '../../git/branches'
import type { Branches } from '../../git/branches'
import { checkOutFiles } from '../../git/checkout'
import { withOptions } from '../../git/git'
import type { Git } from '../../git/git'
import { findRepository } from '../../git/rev-parse'
import type { Repository } from '../../git/rev-parse'
import { populateSubmodules } from '../../git/submodules'
import { addEmptyWorktree, listWorktrees, worktreeRecord } from '../../git/worktree'
import { expandHome } from '../../store/home'
import { requireFolder } from '../context'
import type { TaskContext } from '../context'
import { issueIn } from '../github/issue-link'
import { UNREAD_WARNING, gitOf, startsUnread } from '../unread'
import { readBase } from '../upstream/base'
import type { Fetches } from '../upstream/fetches'
import { ownerOfBase } from '../upstream/stack'
import { moveToNewest, notesOnStart } from './fresh-start'
import { clashes, firstFree, slugOf, titleFromPrompt, usablePrefix } from './naming'
import { realFolder } from './projects'
import { startFromBase, startFromBranch } from './starting-point'

type Request = Params<'tasks.create'> & {
  /** Its branch begins with a commit that has been made for it, on `fork`. */
  prepared?: { commit: string; fork: string }
}
type Stacked = Request & Pick<Task, 'onTaskId'>
type HeldFetch = ReturnType<Fetches['hold']>
type Location = Pick<
  Task,
  'path' | 'worktree' | 'branch' | 'base' | 'onTaskId' | 'fork' | 'warnings' | 'origin'
>

type Storing = (task: Task, write: (ties?: Partial<Task>, alongside?: () => void) => void) => void

export function titleOf({ title, prompt, branch, worktree }: Omit<Request, 'projectId'>): string {
  const named = branch ?? (worktree && basename(worktree))
  return (
    oneLine(title ?? '', LIMITS.titleLength) ||
    titleFromPrompt(prompt ?? '') ||
    oneLine(named ?? 'New task', LIMITS.titleLength)
  )
}

export function refuseIfTwoPlaces({ inPlace, branch, worktree }: Omit<Request, 'projectId'>): void {
  if ([inPlace, branch, worktree].filter(Boolean).length > 1)
    throw new MusterError('invalid', 'Give only one of "inPlace", "branch" and "worktree".')
}

/** The store derives all but `createdAt`. */
export function asNew(): Pick<Task, 'createdAt' | 'archived' | 'stage' | 'reason' | 'stageSince' | 'unread'> {
  const createdAt = Date.now()
  return { createdAt, archived: false, stage: 'idle', reason: '', stageSince: createdAt, unread: false }
}

/** Makes a task whole, or leaves nothing behind. */
export class TaskCreation {
  /** The fetches that reserved tasks wait for before they get their files. */
  private readonly fetching = new Map<string, HeldFetch>()

  constructor(private readonly context: TaskContext) {}

  /** With its files. */
  create(request: Request): Promise<Task> {
    return this.make(request, true, (_, write) => write())
  }

  /** Quickly, and without its files, which `fill` checks out. `storing` must call `write`. */
  reserve(request: Request, storing: Storing): Promise<Task> {
    return this.make(request, false, storing)
  }

  /** Reserves a task that has been waiting in the backlog. It can be repeated, also after a kill. */
  place(
    id: string,
    where: Pick<Request, 'inPlace' | 'branch' | 'worktree'>,
    signal: AbortSignal,
  ): Promise<void> {
    return this.context.operations.run(id, { signal, givesWay: true }, async ({ task }) => {
      const { projectId, title, base, lifecycle } = task
      if (lifecycle.state !== 'backlog') return
      // An earlier try may have failed to clear up.
      await this.context.journal.clear(id)
      await this.make(
        { ...where, projectId, title, base: base ?? undefined },
        false,
        (_, write) => write(),
        id,
      )
    })
  }

  /** It can be repeated, also after a kill. */
  fill(id: string, signal: AbortSignal): Promise<void> {
    const { store, operations } = this.context
    const held: (() => void)[] = []
    const filled = operations.run(id, { signal, givesWay: true }, async (turn) => {
      const { task, git } = turn
      if (task.lifecycle.state !== 'creating') return
      const project = store.projects.get(task.projectId)
      const warnings: string[] = []
      if (task.origin === 'new') {
        // After a restart, it has none.
        const { ready, release } =
          this.fetching.get(id) ?? this.context.fetches.hold(project, task.base ?? undefined)
        this.fetching.delete(id)
        held.push(release)
        const problem = task.onTaskId ? undefined : await ready
        store.tasks.update(id, { fork: await moveToNewest(git, task, task.worktree ?? task.path) })
        warnings.push(...(await notesOnStart(git, store, project.path, task, problem)))
      }
      if (task.origin === 'new' || task.origin === 'branch')
        warnings.push(...(await this.checkOut(git, project, task)))
      // A hook or a submodule that was cut off has only left a warning.
      turn.signal.throwIfAborted()
      store.tasks.update(id, {
        lifecycle: { state: 'active' },
        warnings: [...store.tasks.get(id).warnings, ...warnings],
      })
    })
    return filled.finally(() => held.forEach((release) => release()))
  }

  private async checkOut(git: Git, project: Project, { path, worktree = path }: Location): Promise<string[]> {
    const warnings = [
      ...(await checkOutFiles(git, worktree, { canResume: true })),
      ...(await populateSubmodules(git, worktree, resolve(project.path, relative(path, worktree)))),
    ]
    mkdirSync(path, { recursive: true })
    return warnings
  }

  private async make(
    request: Request,
    withFiles: boolean,
    storing: Storing,
    id: string = randomUUID(),
  ): Promise<Task> {
    const { store, git, journal, ports, log } = this.context
    const project = store.projects.get(request.projectId)
    refuseIfTwoPlaces(request)
    const title = titleOf(request)
    const onTaskId = ownerOfBase(store, project.id, request.base ?? null)?.id
    const isFresh = !onTaskId && !request.inPlace && !request.worktree && !request.branch
    const fetch = isFresh ? this.context.fetches.hold(project, request.base) : undefined
    try {
      // A base may be known only to the remote.
      const isUnknown =
        fetch && request.base && project.isGit && !(await readBase(git, project.path, { base: request.base }))
      const problem = withFiles || isUnknown ? await fetch?.ready : undefined
      const location = await this.makeLocation(id, title, project, { ...request, onTaskId })
      const isNew = location.origin === 'new' || location.origin === 'branch'
      const isUnread = (isNew && startsUnread(store, location)) || undefined
      if (isUnread) location.warnings.push(UNREAD_WARNING)
      if (withFiles && location.origin === 'new')
        location.warnings.push(...(await notesOnStart(git, store, project.path, location, problem)))
      if (fetch && !withFiles && location.origin === 'new') this.fetching.set(id, fetch)
      if (withFiles && isNew)
        location.warnings.push(...(await this.checkOut(gitOf(git, { id, isUnread }), project, location)))
      await ports.assign((range) => {
        // Both can have changed while git was at work.
        store.projects.get(project.id)
        this.refuseIfOwned(location.worktree)
        const waiting = store.tasks.find(id)
        const task: Task = {
          ...(waiting ?? { id, projectId: project.id, title, issue: issueIn(request.prompt), ...asNew() }),
          ...location,
          warnings: [...(waiting?.warnings ?? []), ...location.warnings],
          when: undefined,
          isUnread,
          ports: range,
          lifecycle: { state: withFiles ? 'active' : 'creating' },
        }
        storing(task, (ties, alongside) =>
          store.tasks.put({ ...task, ...ties }, () => {
            journal.forget(id)
            alongside?.()
          }),
        )
        return store.tasks.get(id)
      })
      store.timeline.add(
        id,
        'created',
        location.base
          ? `Created on ${location.branch ?? 'a detached HEAD'}, from ${location.base}.`
          : 'Created in the project’s own folder.',
      )
      return store.tasks.get(id)
    } catch (error) {
      this.fetching.delete(id)
      await this.context.sessionProcesses.stopOwnWork(id)
      await journal
        .clear(id)
        .catch((reason: unknown) =>
          log(`A half-made task will be cleared at the next start: ${messageOf(reason)}`),
        )
      throw error
    } finally {
      if (!this.fetching.has(id)) fetch?.release()
    }
  }

  private async makeLocation(
    id: string,
    title: string,
    project: Project,
    request: Stacked,
  ): Promise<Location> {
    const { git } = this.context
    requireFolder(project)
    const repository = await findRepository(git, project.path)
    if (repository && request.worktree)
      return this.adopt(project, repository, realFolder(request.worktree), request)
    if (repository && !request.inPlace) return this.makeWorktree(id, title, project, repository, request)

    if (request.base ?? request.branch ?? request.worktree) {
      throw new MusterError(
        'invalid',
        repository
          ? 'A task in the folder itself has no base branch.'
          : `${project.path} is not a git repository.`,
      )
    }
    const branch = (repository && (await currentBranch(git, project.path))) ?? null
    return { origin: 'folder', path: project.path, branch, base: null, warnings: [] }
  }

  private async adopt(
    project: Project,
    { commonDir, prefix }: Repository,
    worktree: string,
    request: Stacked,
  ): Promise<Location> {
    const { git } = this.context
    const listed = (await listWorktrees(git, project.path)).find(({ path }) => path === worktree)
    if (!listed || !worktreeRecord(commonDir, worktree) || resolve(worktree, prefix) === project.path) {
      throw new MusterError('invalid', `${worktree} is not one of the extra worktrees of ${project.name}.`)
    }
    const { base } = await startFromBase(git, project, await listBranches(git, project.path), request)
    return {
      origin: 'worktree',
      path: resolve(worktree, prefix),
      worktree,
      branch: listed.branch ?? null,
      base,
      onTaskId: request.onTaskId,
      warnings: [],
    }
  }

  private refuseIfOwned(worktree: string | undefined): void {
    const owner = this.context.store.tasks
      .all()
      .find((task) => worktree && task.worktree === worktree && !task.archived)
    if (owner) throw new MusterError('conflict', `${worktree} already belongs to the task "${owner.title}".`)
  }

  private async makeWorktree(
    taskId: string,
    title: string,
    project: Project,
    { commonDir, prefix }: Repository,
    request: Stacked,
  ): Promise<Location> {
    const { journal, repositories } = this.context
    const git = withOptions(this.context.git, { owner: taskId })
    const { worktree, branch, start } = await repositories.run(commonDir, async () => {
      const branches = await listBranches(git, project.path)
      const point = request.branch
        ? await startFromBranch(git, project, branches, request.branch, request)
        : await startFromBase(git, project, branches, request)
      const { existing } = point
      const { commit } = request.prepared ?? point
      const names = this.chooseNames(title, project, commonDir, branches)
      const name = existing?.name ?? names.branch
      const isNew = !existing || existing.upstream !== undefined

      journal.note({
        taskId,
        commonDir,
        worktree: names.worktree,
        branch: isNew ? { name, commit } : undefined,
      })
      if (isNew) await createBranch(git, project.path, name, commit)
      await addEmptyWorktree(git, project.path, names.worktree, name)
      if (existing?.upstream)
        await git(
          project.path,
          ['branch', `--set-upstream-to=refs/remotes/${existing.upstream}`, '--', name],
          { allow: [128] },
        )
      return { worktree: names.worktree, branch: name, start: point }
    })

    const [path, { warnings }] = [resolve(worktree, prefix), start]
    const [origin, fork] = start.existing
      ? (['branch'] as const)
      : (['new', request.prepared?.fork ?? start.commit] as const)
    return { origin, path, worktree, branch, base: start.base, onTaskId: request.onTaskId, fork, warnings }
  }

  private chooseNames(
    title: string,
    project: Project,
    commonDir: string,
    { local, remote }: Branches,
  ): { worktree: string; branch: string } {
    const { store, journal, settings } = this.context
    const folder = this.worktreeFolder(project)
    // Its push would meet the commits of an earlier task, or of a colleague's.
    const taken = [...local, ...remote.map((name) => name.slice(name.indexOf('/') + 1))]
    const prefix = usablePrefix(settings().branchPrefix, taken)
    const claimed = new Set([...store.tasks.all(), ...journal.all()].map(({ worktree }) => worktree))
    const slug = firstFree(slugOf(title), (name) => {
      const path = join(folder, name)
      return (
        claimed.has(path) ||
        existsSync(path) ||
        clashes(prefix + name, taken) ||
        Boolean(worktreeRecord(commonDir, path))
      )
    })
    return { worktree: join(folder, slug), branch: prefix + slug }
  }

  private worktreeFolder(project: Project): string {
    const root = project.isDemo
      ? join(this.context.demoFolder, 'worktrees')
      : expandHome(this.context.settings().worktreeRoot)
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
}
