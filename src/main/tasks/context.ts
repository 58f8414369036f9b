import { MusterError } from '@shared/errors'
import type { Project } from '@shared/model'
import type { Settings } from '@shared/settings'
import type { Git } from '../git/git'
import { findRepository } from '../git/rev-parse'
import type { Repository } from '../git/rev-parse'
import type { Processes } from '../processes/processes'
import type { SessionProcesses } from '../sessions/session-processes'
import type { Sessions } from '../sessions/sessions'
import { isFolder } from '../store/files'
import type { Store } from '../store/store'
import type { Journal } from './files/journal'
import type { Operations } from './files/operations'
import type { KeyedQueue } from './keyed-queue'
import type { Ports } from './lifecycle/ports'
import type { Sandboxes } from './sandbox/sandboxes'
import type { Fetches } from './upstream/fetches'
import type { Environments } from './setup/environment/environments'
import type { Installs } from './setup/packages/installs'

/** What the parts of `tasks/` share. */
export interface TaskContext {
  store: Store
  git: Git
  processes: Processes
  environments: Environments
  installs: Installs
  sandboxes: Sandboxes
  journal: Journal
  operations: Operations
  ports: Ports
  fetches: Fetches
  sessions: Sessions
  sessionProcesses: SessionProcesses
  /** Keyed by git folder: names are chosen and worktrees registered one at a time. */
  repositories: KeyedQueue
  /** Holds the demo's repository and worktrees. */
  demoFolder: string
  /** For private copies of indexes. It is emptied at each start. */
  scratchFolder: string
  /** Has a folder for each task, with its ways back and the objects that looking at it made. */
  tasksFolder: string
  /** Has a folder for each project whose `muster.json` is kept out of its repository. */
  projectsFolder: string
  settings: () => Settings
  log: (line: string) => void
}

export function requireFolder({ name, path }: Project): void {
  if (!isFolder(path))
    throw new MusterError(
      'not_found',
      `The folder of ${name} is missing: ${path}. Locate it, or remove the project.`,
    )
}

export async function repositoryOf(git: Git, project: Project): Promise<Repository> {
  requireFolder(project)
  const repository = await findRepository(git, project.path)
  if (!repository) throw new MusterError('invalid', `${project.path} is not a git repository.`)
  return repository
}
