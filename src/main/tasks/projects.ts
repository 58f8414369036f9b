import { randomUUID } from 'node:crypto'
import { existsSync, realpathSync } from 'node:fs'
import { basename, isAbsolute } from 'node:path'
import type { Result } from '@shared/contract'
import { MusterError } from '@shared/errors'
import type { Project } from '@shared/model'
import { listBranches } from '../git/branches'
import type { Git } from '../git/git'
import { findRepository } from '../git/rev-parse'
import { isFolder } from '../store/files'
import { expandHome } from '../store/home'
import type { Store } from '../store/store'

const MOST_BRANCHES = 5000

/** The real path of a folder that a user named. */
export function realFolder(written: string): string {
  const path = expandHome(written)
  if (!isAbsolute(path)) throw new MusterError('invalid', `Give the folder's full path, not "${written}".`)
  if (isFolder(path)) return realpathSync.native(path)
  throw existsSync(path)
    ? new MusterError('invalid', `${path} is a file. Choose a folder.`)
    : new MusterError('not_found', `The folder ${path} does not exist.`)
}

export class Projects {
  constructor(
    private readonly store: Store,
    private readonly git: Git,
  ) {}

  /** Adding a folder again returns the project that it already is. */
  async add(written: string): Promise<Project> {
    const path = realFolder(written)
    const repository = await findRepository(this.git, path)
    const defaultBranch = repository && (await listBranches(this.git, path)).defaultBranch
    const known = this.store.projects.all().find((project) => project.path === path)
    const project = known ?? { id: randomUUID(), name: basename(path) || path, path, createdAt: Date.now() }
    return this.store.projects.put({ ...project, isGit: Boolean(repository), defaultBranch })
  }

  /** Also notices a folder that has become a repository, or a new default branch. */
  async branches(id: string): Promise<Result<'projects.branches'>> {
    const path = realFolder(this.store.projects.get(id).path)
    const found = (await findRepository(this.git, path)) && (await listBranches(this.git, path))
    this.store.projects.update(id, { isGit: Boolean(found), defaultBranch: found?.defaultBranch })
    return {
      branches: found ? [...found.local, ...found.remote].slice(0, MOST_BRANCHES) : [],
      defaultBranch: found?.defaultBranch,
    }
  }
}
