import { hash } from 'node:crypto'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Result } from '@shared/contract'
import { MusterError } from '@shared/errors'
import { MiB } from '@shared/limits'
import type { Task } from '@shared/model'
import { formatBytes, plural, someOf } from '@shared/text'
import { withOptions } from '../../git/git'
import { countOwnCommits } from '../../git/rev-list'
import { resolveCommit } from '../../git/rev-parse'
import { diffTrees, emptyTree } from '../../git/trees'
import { liveRecord, worktreeRecord } from '../../git/worktree'
import { beyondBudget, readContents } from '../lifecycle/archive/contents'
import type { Contents } from '../lifecycle/archive/contents'
import { archiveFolder } from '../lifecycle/archive/layout'
import { readManifest } from '../lifecycle/archive/restore'
import { findCheckout } from '../checkout'
import { repositoryOf } from '../context'
import type { TaskContext } from '../context'
import type { Checkpoints } from '../review/checkpoints'
import type { Looks } from '../review/looks'
import { readBase } from '../upstream/base'
import { findCommitInBase } from '../upstream/in-base'
import { heldOnlyBy } from './checkpoint-losses'
import { NAMED_PATHS, lossesIn } from './losses'
import { stampAt } from './moves'

/** An archive drops only what is listed, and so no more than this many. */
const MOST_DROPPED = 200

export interface Dropping {
  dropped: Contents['ignored']
  confirmation: string
}

export interface Losing {
  losses: string[]
  ownCommits: number
  confirmation: string
}

export class ListChanged extends MusterError {}

const digestOf = (value: unknown): string => hash('sha256', JSON.stringify(value)).slice(0, 16)
/** Two digests: of what a list names, and of all that it says. */
const confirmationOf = (names: unknown, details: unknown): string => `${digestOf(names)}.${digestOf(details)}`

/**
 * Refuses a confirmation that was given for another list. While a task's processes run, sizes keep changing, so
 * only the names count; once they are stopped, everything does.
 */
export function refuseIfChanged(
  { title }: Task,
  confirmed: string,
  present: string,
  isStopped: boolean,
): void {
  if (isStopped ? confirmed === present : confirmed.split('.')[0] === present.split('.')[0]) return
  throw new ListChanged(
    'conflict',
    `What "${title}" would lose has changed since it was listed. Look at it again.`,
  )
}

/** The lists of what archiving or deleting a task would destroy. */
export class Stakes {
  constructor(
    private readonly context: TaskContext,
    private readonly checkpoints: Checkpoints,
    private readonly looks: Looks,
  ) {}

  async inspect(id: string): Promise<Result<'tasks.inspect'>> {
    const task = this.context.store.tasks.get(id)
    const contents = await this.contentsOf(task)
    const archiving = this.ofArchiving(contents)
    const { confirmation, ...deleting } = await this.ofDeleting(task, contents)
    return {
      ...deleting,
      uncommitted: contents?.uncommitted.length ?? 0,
      dropped: archiving.dropped.map(({ path, bytes }) => ({ path, bytes })),
      confirmations: { archive: archiving.confirmation, delete: confirmation },
    }
  }

  /** Nothing for a task without a worktree just now. */
  async contentsOf(task: Task): Promise<Contents | undefined> {
    const { git, store } = this.context
    if (!task.worktree || task.archived) return undefined
    const { commonDir } = await repositoryOf(git, store.projects.get(task.projectId))
    const record = liveRecord(commonDir, task.worktree)
    // Until its checkout has written an index, it holds only some of a commit's files.
    if (record && task.lifecycle.state === 'creating' && !existsSync(join(record, 'index')))
      return { submodules: [], uncommitted: [], ignored: [] }
    return record ? readContents(withOptions(git, { owner: task.id }), task.worktree, record) : undefined
  }

  ofArchiving(contents: Contents | undefined): Dropping {
    const budgetBytes = this.context.settings().archiveIgnoredMb * MiB
    const dropped = contents ? beyondBudget(contents, budgetBytes).slice(-MOST_DROPPED) : []
    const sorted = dropped.toSorted((a, b) => (a.raw < b.raw ? -1 : 1))
    return {
      dropped,
      confirmation: confirmationOf(
        sorted.map(({ raw }) => raw),
        sorted.map(({ raw, bytes }) => [raw, formatBytes(bytes)]),
      ),
    }
  }

  async ofDeleting(task: Task, contents: Contents | undefined): Promise<Losing> {
    const { git, store } = this.context
    const { id, worktree, branch } = task
    const losses: string[] = []
    const { tip, ownCommits } = await this.branchOf(task)
    if (worktree) {
      const { commonDir } = await repositoryOf(git, store.projects.get(task.projectId))
      if (contents) losses.push(...(await lossesIn(git, worktree, contents)))
      else if (!task.archived && worktreeRecord(commonDir, worktree))
        losses.push(
          'git’s record of the missing worktree, with whatever was staged; if it was only moved, locate it first',
        )
      else if (task.archived && existsSync(archiveFolder(commonDir, id))) {
        const manifest = readManifest(commonDir, id)
        const stranded = manifest.head && branch ? await countOwnCommits(git, commonDir, manifest.head) : 0
        losses.push(
          ...manifest.losses,
          ...(stranded > 0 ? [`${plural(stranded, 'commit')} that only the archive still has`] : []),
        )
      }
    }
    const earlier = await this.inCheckpoints(task, tip)
    if (earlier.length > 0)
      losses.push(
        `earlier work on ${plural(earlier.length, 'file')} in its checkpoints: ${someOf(earlier, NAMED_PATHS)}`,
      )
    const { unsaved = [] } = task
    if (unsaved.length > 0) losses.push(`unsaved edits to ${someOf(unsaved, NAMED_PATHS)}`)

    const { uncommitted = [], ignored = [] } = contents ?? {}
    const names = [uncommitted, ignored.map(({ raw }) => raw).sort(), earlier, unsaved]
    const stamps = uncommitted.map((path) => stampAt(join(worktree ?? '', path)))
    return {
      losses,
      ownCommits,
      confirmation: confirmationOf(names, [names, losses, stamps, ownCommits > 0 && tip]),
    }
  }

  /** With the number of commits that only it has, unless their changes are in its base. */
  async branchOf(task: Task): Promise<{ tip?: string; ownCommits: number }> {
    const { git, store } = this.context
    const { worktree, branch, projectId } = task
    const { path } = store.projects.get(projectId)
    const tip = worktree && branch ? await resolveCommit(git, path, `refs/heads/${branch}`) : undefined
    const ownCommits = tip && branch ? await countOwnCommits(git, path, tip, branch) : 0
    const base = ownCommits > 0 && branch !== task.base ? await readBase(git, path, task) : undefined
    const hasLanded = tip && base && (await findCommitInBase(git, path, tip, base))
    return { tip, ownCommits: hasLanded ? 0 : ownCommits }
  }

  private async inCheckpoints(task: Task, tip: string | undefined): Promise<string[]> {
    const { git, store } = this.context
    const checkpoints = this.checkpoints.list(task.id)
    const project = store.projects.get(task.projectId)
    if (checkpoints.length === 0 || project.missing) return []
    // An archived task's files are gone, unless they are the project's own.
    const root = findCheckout(store, task.worktree ? task : { ...task, lifecycle: { state: 'active' } })
    const live = task.missing ? undefined : root
    const base = await readBase(git, project.path, task)
    const tips = [tip, live && 'HEAD', ...(base?.tips ?? []).map(({ commit }) => commit)].flatMap(
      (name) => name || [],
    )
    return heldOnlyBy(git, live ?? project.path, checkpoints, tips, async () => {
      if (!live) return []
      const { head, tree } = await this.looks.snapshot(task.id, live)
      const looking = this.looks.git(live, task.id)
      return diffTrees(looking, live, head ?? (await emptyTree(looking, live)), tree)
    })
  }
}
