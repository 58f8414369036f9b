import { z } from 'zod'
import type { Params, Result } from '@shared/contract'
import { MusterError } from '@shared/errors'
import type { Task } from '@shared/model'
import { strategySchema } from '@shared/review'
import type { CommitList, Strategy } from '@shared/review'
import { resolveCommit } from '../../git/rev-parse'
import { fetchRefs } from '../../git/transfer'
import type { TaskContext } from '../context'
import { inWords, unpushedCommits } from './commits'
import { repoFlag } from './gh'
import type { Gh } from './gh'
import type { PullWatch } from './pull-watch'
import { pullOf, subjectOf } from './pulls'
import type { GhPull, Subject } from './pulls'
import { sourceOf } from './repositories'
import type { Repositories } from './repositories'

const ALLOWED = 'squash: squashMergeAllowed merge: mergeCommitAllowed rebase: rebaseMergeAllowed'

/** Merges a task's pull request on GitHub. */
export class Merging {
  constructor(
    private readonly context: TaskContext,
    private readonly gh: Gh,
    private readonly repositories: Repositories,
    private readonly watch: PullWatch,
  ) {}

  async preview(taskId: string): Promise<Result<'github.previewMerge'>> {
    const subject = subjectOf(this.context.store, taskId)
    const [pull, allowed] = await Promise.all([
      this.readOpen(subject),
      this.gh.repository(subject.place, { fields: ALLOWED }, z.record(strategySchema, z.boolean())),
    ])
    return {
      pull: pullOf(pull),
      strategies: strategySchema.options.filter((strategy) => allowed[strategy]),
      hasQueue: pull.isMergeQueueEnabled,
      unpushed: await this.unpushed(subject, pull),
    }
  }

  /**
   * Only the commit whose checks and reviews were shown. With a merge queue, gh succeeds having only queued it.
   * `lastWord` gets the pull request as it is just before, and throws to call it off.
   */
  async merge(
    { taskId, strategy, head, confirm }: Params<'github.merge'> & { strategy: Strategy },
    lastWord?: (pull: GhPull) => void,
  ): Promise<Task> {
    const subject = subjectOf(this.context.store, taskId)
    const pull = await this.readOpen(subject)
    if (pull.headRefOid !== (head ?? subject.pull.head))
      throw new MusterError(
        'conflict',
        `Pull request #${pull.number} has new commits since it was shown. Look at its checks again.`,
      )
    const unpushed = await this.unpushed(subject, pull)
    if (unpushed && unpushed.confirm !== confirm)
      throw new MusterError(
        'conflict',
        `The merge would leave out ${inWords(unpushed)} that the task has not pushed. Push first, or confirm that.`,
      )
    lastWord?.(pull)
    const flags = [repoFlag(subject.place), `--${strategy}`, `--match-head-commit=${pull.headRefOid}`]
    await this.gh.run(subject.place, ['pr', 'merge', String(pull.number), ...flags])
    return this.watch.catchUp(taskId)
  }

  private async readOpen({ task, place, pull: { number } }: Subject): Promise<GhPull> {
    const pull = await this.watch.update(task.id, place, number)
    if (pull.state === 'OPEN') return pull
    throw new MusterError('conflict', `Pull request #${number} is already ${pull.state.toLowerCase()}.`)
  }

  private async unpushed({ task, place: { cwd } }: Subject, pull: GhPull): Promise<CommitList | undefined> {
    const { git } = this.context
    const { branch } = task
    if (!branch || !(await resolveCommit(git, cwd, `refs/heads/${branch}`))) return undefined
    if (!(await resolveCommit(git, cwd, pull.headRefOid))) {
      const source = sourceOf(await this.repositories.of(task.projectId))
      await fetchRefs(git, cwd, source, [`refs/pull/${pull.number}/head`])
    }
    return unpushedCommits(git, cwd, { branch, base: pull.baseRefName, head: pull.headRefOid })
  }
}
