import type { Site } from './site'

export interface Made {
  /** The folder that the user adds. */
  project: string
  /** Where `main` is checked out, if not at `project`. `null`: nowhere. */
  checkout?: string | null
  /** Where git finds that checkout from, if not from inside. */
  foundFrom?: string
  /** Looks at a new or restored worktree. */
  expectWorktree?: (worktree: string) => void
  /** Looks at a commit that Muster has made, from the task's worktree. */
  expectCommit?: (worktree: string, commit: string) => void
  /** Looks at the remote, after a push of that branch. */
  expectPushed?: (branch: string) => void
}

export interface Layout {
  name: string
  /** For the team's repository. */
  initFlags?: string[]
  needs?: 'newest git' | 'lefthook'
  make: (site: Site) => Made
}
