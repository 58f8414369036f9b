import { existsSync, mkdirSync, readdirSync } from 'node:fs'
import { basename, join, relative, resolve } from 'node:path'
import { MusterError } from '@shared/errors'
import type { Project, Task } from '@shared/model'
import { checkOutFiles } from '../../git/checkout'
import { fitWorktree } from '../../git/fit-worktree'
import type { Git } from '../../git/git'
import { SUBMODULE_MODE, listIndex } from '../../git/ls-files'
import { findRepository, resolveCommit } from '../../git/rev-parse'
import type { Repository } from '../../git/rev-parse'
import { populateSubmodules } from '../../git/submodules'
import {
  addEmptyWorktree,
  checkOutIndex,
  gitFolderOf,
  linkWorktree,
  listWorktrees,
  makePrivate,
  recordedPath,
  worktreeRecord,
} from '../../git/worktree'
import { isFolder } from '../../store/files'
import { gitOf } from '../unread'
import { archiveFolder } from './archive/layout'
import { relinkSubmodule } from './archive/restore'
import { repositoryOf } from '../context'
import type { TaskContext } from '../context'
import { refreshPins } from '../files/ignored'
import { realFolder } from './projects'
import { stopSessions } from './stop-sessions'

function isMissing({ archived, path, worktree }: Task): boolean {
  return !archived && !(isFolder(path) && (!worktree || isFolder(gitFolderOf(worktree) ?? '')))
}

/** The record that a checkout's link names, in the repository's present place. */
function recordNamedBy(checkout: string, commonDir: string): string | undefined {
  const linked = gitFolderOf(checkout)
  const record =
    linked && basename(join(linked, '..')) === 'worktrees' && join(commonDir, 'worktrees', basename(linked))
  return record && isFolder(record) ? record : undefined
}

/** A worktree's record in a repository that has moved. A relative link makes sense only from where it was. */
function movedRecord(commonDir: string, worktree: string): string | undefined {
  const named = recordNamedBy(worktree, commonDir)
  return (
    worktreeRecord(commonDir, worktree) ??
    (named && recordedPath(named, gitFolderOf(worktree)) === worktree ? named : undefined)
  )
}

/** Ties a worktree and its record together again, and likewise each of its submodules. */
async function relink(git: Git, commonDir: string, worktree: string, record: string): Promise<void> {
  await linkWorktree(git, commonDir, worktree, record)
  await fitWorktree(git, worktree)
  const checkouts = [worktree]
  for (const checkout of checkouts) {
    for (const { path } of (await listIndex(git, checkout)).filter(({ mode }) => mode === SUBMODULE_MODE)) {
      const inRecord = /.*[\\/]worktrees[\\/][^\\/]+[\\/](modules[\\/].+)$/.exec(
        gitFolderOf(join(checkout, path)) ?? '',
      )?.[1]
      if (!inRecord || !isFolder(join(record, inRecord))) continue
      await relinkSubmodule(git, join(checkout, path), join(record, inRecord))
      checkouts.push(join(checkout, path))
    }
  }
}

/** Mends projects and worktrees that were moved or deleted outside Muster. */
export class Repairs {
  constructor(private readonly context: TaskContext) {}

  /** Looks at the disk only; no git runs. */
  check(): void {
    const { projects, tasks } = this.context.store
    for (const { id, path } of projects.all()) projects.observe(id, { missing: !isFolder(path) || undefined })
    for (const task of tasks.all())
      if (
        !task.operation &&
        (task.lifecycle.state === 'active' || task.missing) &&
        isMissing(task) !== Boolean(task.missing)
      )
        tasks.observe(task.id, { lifecycle: { state: task.missing ? 'active' : 'missing' } })
  }

  async relocateProject(id: string, written: string): Promise<Project> {
    const { store, git } = this.context
    const path = realFolder(written)
    const project = store.projects.get(id)
    const other = store.projects.all().find((known) => known.path === path && known.id !== id)
    if (other) throw new MusterError('conflict', `${path} is already the project ${other.name}.`)

    const tasks = store.tasks.of(id)
    const commonDir = (await findRepository(git, path))?.commonDir
    const needy = tasks.filter(({ worktree, archived }) => worktree && (archived || existsSync(worktree)))
    const isKnownThere = (task: Task): unknown =>
      commonDir &&
      (task.archived
        ? isFolder(archiveFolder(commonDir, task.id))
        : movedRecord(commonDir, task.worktree ?? ''))
    if (needy.length > 0 && !needy.some(isKnownThere)) {
      throw new MusterError(
        'invalid',
        `${path} is not the repository that the tasks of ${project.name} were made in.`,
      )
    }
    for (const { id: taskId, worktree, archived, when } of tasks) {
      const record =
        commonDir && worktree && !archived && isFolder(worktree) && movedRecord(commonDir, worktree)
      if (record)
        await relink(git, commonDir, worktree, record).then(() => refreshPins(this.context, worktree))
      if (!worktree && !when) store.tasks.update(taskId, { path })
    }
    await refreshPins(this.context, path)
    this.context.journal.moveStages(project.path, path)
    await this.context.operations.settleAll()
    store.projects.update(id, { path, isGit: Boolean(commonDir) })
    this.check()
    return store.projects.get(id)
  }

  /** With a path, the worktree has moved there. Without, it is looked for, or else checked out again. */
  async repairTask(id: string, written?: string): Promise<Task> {
    const { store, git } = this.context
    await this.context.operations.run(id, { shown: 'mending' }, async ({ task }) => {
      if (!isMissing(task)) return
      const project = store.projects.get(task.projectId)
      const repository = await repositoryOf(git, project)
      const old = task.worktree
      if (!old) return
      await stopSessions(this.context, task)
      const isTaken = (path: string): boolean =>
        path === project.path || store.tasks.all().some((other) => other.id !== id && other.worktree === path)
      const listed = (await listWorktrees(git, project.path))
        .slice(1)
        .find(({ branch, path }) => branch === task.branch && !isTaken(path))
      const found = written ? realFolder(written) : (listed?.path ?? (gitFolderOf(old) && old))
      const warnings = found
        ? await this.rejoin(found, old, repository, listed?.path)
        : await this.recreate(task, old, project, repository)
      const path = join(found ?? old, relative(old, task.path))
      mkdirSync(path, { recursive: true })
      await refreshPins(this.context, found ?? old)
      this.context.journal.moveStages(old, found ?? old)
      await this.context.journal.settle(found ?? old)
      store.tasks.update(id, { worktree: found ?? old, path, warnings })
    })
    this.check()
    return store.tasks.get(id)
  }

  private async rejoin(
    found: string,
    old: string,
    { commonDir }: Repository,
    listedPath?: string,
  ): Promise<string[]> {
    const record = recordNamedBy(found, commonDir)
    const recordedAt = record && recordedPath(record)
    if (!record || (recordedAt !== old && found !== listedPath)) {
      throw new MusterError(
        'invalid',
        `${found} is not this task's worktree, or the repository no longer knows it. Its files were left alone.`,
      )
    }
    await relink(this.context.git, commonDir, found, record)
    return []
  }

  private async recreate(
    { id, branch }: Task,
    worktree: string,
    project: Project,
    { commonDir, prefix }: Repository,
  ): Promise<string[]> {
    const { journal, repositories } = this.context
    const git = gitOf(this.context.git, this.context.store.tasks.get(id))
    if (isFolder(worktree) && readdirSync(worktree).length > 0) {
      throw new MusterError('conflict', `${worktree} holds other files now. Move them away, then try again.`)
    }
    const warnings = [
      'The worktree was checked out again. Changes that were neither committed nor staged went with its folder.',
    ]
    const record = worktreeRecord(commonDir, worktree)
    if (record) {
      // Git still has its index, and so whatever was staged.
      await linkWorktree(git, commonDir, worktree, record)
      makePrivate(worktree)
      await fitWorktree(git, worktree)
      await checkOutIndex(git, record, worktree)
    } else {
      if (!branch || !(await resolveCommit(git, commonDir, `refs/heads/${branch}`))) {
        throw new MusterError(
          'not_found',
          'The branch of this task is gone too, so there is nothing to check out. Delete the task.',
        )
      }
      journal.note({ taskId: id, commonDir, worktree })
      try {
        await repositories.run(commonDir, () => addEmptyWorktree(git, project.path, worktree, branch))
        warnings.push(...(await checkOutFiles(git, worktree)))
        journal.forget(id)
      } finally {
        await journal.clear(id)
      }
    }
    return [
      ...warnings,
      ...(await populateSubmodules(git, worktree, resolve(project.path, prefix.replace(/[^/]+/g, '..')))),
    ]
  }
}
