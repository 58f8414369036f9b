import type { Params, Result } from '@shared/contract'
import { MusterError } from '@shared/errors'
import type { Task } from '@shared/model'
import type { PullDetails } from '@shared/review'
import { checkoutOf } from '../checkout'
import type { TaskContext } from '../context'
import { pushTask } from '../upstream/push-task'
import { inWords } from './commits'
import { detailsOf, feedbackOn } from './feedback'
import { Gh, slugOf } from './gh'
import { describeItem, listItems } from './items'
import { Merging } from './merging'
import { createPull, previewPull } from './opening'
import { fetchPullBranch } from './pull-branch'
import { PullWatch } from './pull-watch'
import { isOpen, subjectOf, viewPull } from './pulls'
import { Repositories, pushRemoteOf } from './repositories'

/** Issues and pull requests, through the user's own `gh`. */
export class GitHub {
  readonly watch: PullWatch
  readonly merging: Merging
  readonly gh: Gh
  readonly repositories: Repositories

  constructor(private readonly context: TaskContext) {
    this.gh = new Gh(context.processes)
    this.repositories = new Repositories(context, this.gh)
    this.watch = new PullWatch(context, this.gh, this.repositories)
    this.merging = new Merging(context, this.gh, this.repositories, this.watch)
  }

  async status(projectId: string): Promise<Result<'github.status'>> {
    const found = await this.repositories.look(projectId)
    if (!found) return {}
    return 'problem' in found
      ? { repository: found.repository, problem: found.problem.message }
      : { repository: slugOf(found.base) }
  }

  async list({ projectId, query }: Params<'github.list'>): Promise<Result<'github.list'>> {
    return listItems(this.gh, (await this.repositories.of(projectId)).base, query)
  }

  async describe(request: Params<'github.describe'>): Promise<Result<'github.describe'>> {
    return describeItem(this.gh, (await this.repositories.of(request.projectId)).base, request)
  }

  /** Says how to make a task on a pull request's branch. */
  async fetchPull(
    projectId: string,
    number: number,
  ): Promise<{ request: Params<'tasks.create'>; attachTo: (taskId: string) => Task }> {
    const { git, store } = this.context
    const network = await this.repositories.of(projectId)
    const pull = await viewPull(this.gh, network.base, number)
    const { warnings, ...where } = await fetchPullBranch(git, network, pull)
    const attachTo = (id: string): Task => {
      store.tasks.update(id, { warnings: [...store.tasks.get(id).warnings, ...warnings] })
      return this.watch.note(id, pull)
    }
    return { request: { projectId, title: pull.title, ...where }, attachTo }
  }

  /** To any remote. A pull request that the task has is then looked at again. */
  async push(taskId: string, remote?: string): Promise<Task> {
    await pushTask(this.context, taskId, remote)
    return this.watch.catchUp(taskId)
  }

  async previewPull(taskId: string): Promise<Result<'github.previewPull'>> {
    const { git, store } = this.context
    const { task } = checkoutOf(store, taskId)
    return previewPull({ git, gh: this.gh, network: await this.repositories.of(task.projectId), task })
  }

  async openPull(request: Params<'github.openPull'>): Promise<Task> {
    const { git, store } = this.context
    const { taskId, confirm } = request
    const { root, task } = checkoutOf(store, taskId)
    const opening = { git, gh: this.gh, network: await this.repositories.of(task.projectId), task }
    await this.watch.refresh(task.projectId, taskId)
    if (isOpen(store.tasks.get(taskId).pull)) return this.push(taskId)
    if ((await git(root, ['status', '--porcelain', '--untracked-files=normal'])).text)
      throw new MusterError(
        'conflict',
        `"${task.title}" has uncommitted changes, which a pull request would leave out. Commit them first.`,
      )
    const { repository, base, carried } = await previewPull(opening)
    if (carried && carried.confirm !== confirm)
      throw new MusterError(
        'conflict',
        `The pull request would also carry ${inWords(carried)} from ${task.base} that ${repository} does not have. Push ${task.base} first, or confirm that.`,
      )
    await this.push(taskId, (await pushRemoteOf(git, opening.network, task.branch ?? '')).remote)
    return this.watch.note(taskId, await createPull(opening, base, request))
  }

  details(taskId: string): Promise<PullDetails> {
    return detailsOf(this.gh, subjectOf(this.context.store, taskId))
  }

  feedback({ taskId, about }: Params<'github.feedback'>): Promise<Result<'github.feedback'>> {
    return feedbackOn(this.gh, subjectOf(this.context.store, taskId), about)
  }
}
