import { z } from 'zod'
import type { Params, Result } from '@shared/contract'
import { MusterError, messageOf } from '@shared/errors'
import type { Task } from '@shared/model'
import type { Pull, PullDetails, Strategy } from '@shared/review'
import { resolveCommit } from '../../git/rev-parse'
import type { Processes } from '../../processes/processes'
import { checkoutOf } from '../checkout'
import type { TaskContext } from '../context'
import { pushTask } from '../upstream/push-task'
import { detailsOf, feedbackOn, quoted, visible } from './feedback'
import { Gh, findRemotes, jsonFlag } from './gh'
import type { Remote } from './gh'
import { PullWatch } from './pull-watch'
import { authorSchema, ghPullSchema, isOpen } from './pulls'

const NETWORK_TIMEOUT_MS = 300_000

const itemSchema = z.object({ number: z.number(), title: z.string(), author: authorSchema, url: z.string() })
const describedSchema = z.object({ title: z.string(), body: z.string(), url: z.string() })
const headSchema = ghPullSchema.extend({ title: z.string(), baseRefName: z.string() })
/** Issues and pull requests, through the user's own `gh`. */
export class GitHub {
  readonly watch: PullWatch
  private readonly gh: Gh

  constructor(
    private readonly context: TaskContext,
    private readonly processes: Processes,
  ) {
    this.gh = new Gh(processes)
    this.watch = new PullWatch(context, this.gh)
  }

  async status(projectId: string): Promise<Result<'github.status'>> {
    const { path, isGit } = this.context.store.projects.get(projectId)
    const remote = isGit && (await this.findRemotes(path))?.base
    if (!remote) return {}
    const schema = z.object({ nameWithOwner: z.string() })
    return this.gh.json(path, ['repo', 'view', ...jsonFlag(schema)], schema).then(
      ({ nameWithOwner }) => ({ repository: nameWithOwner }),
      (error: unknown) => ({ repository: `${remote.owner}/${remote.repo}`, problem: messageOf(error) }),
    )
  }

  async list({ projectId, query }: Params<'github.list'>): Promise<Result<'github.list'>> {
    const { path } = this.context.store.projects.get(projectId)
    const ask = async (kind: 'issue' | 'pull'): Promise<Result<'github.list'>['items']> => {
      const args = [
        kind === 'issue' ? kind : 'pr',
        'list',
        '--limit',
        '50',
        ...(query ? [`--search=${query}`] : []),
        ...jsonFlag(itemSchema),
      ]
      return (await this.gh.json(path, args, z.array(itemSchema))).map((item) => ({
        ...item,
        kind,
        author: item.author.login,
      }))
    }
    // A repository may have its issues switched off.
    const [issues, pulls] = await Promise.all([ask('issue').catch(() => []), ask('pull')])
    return { items: [...issues, ...pulls].sort((a, b) => b.number - a.number) }
  }

  async describe({ projectId, kind, number }: Params<'github.describe'>): Promise<Result<'github.describe'>> {
    const args = [kind === 'issue' ? kind : 'pr', 'view', String(number), ...jsonFlag(describedSchema)]
    const { title, body, url } = await this.gh.json(
      this.context.store.projects.get(projectId).path,
      args,
      describedSchema,
    )
    return {
      title,
      prompt: `${kind === 'issue' ? 'Resolve this issue' : 'Continue this pull request'} (${url}):\n\n${quoted(visible(`${title}\n\n${body}`))}`,
    }
  }

  /** Says how to make a task on a pull request's branch. One from a fork gets no set-up, which would run a stranger's code. */
  async fetchPull(
    projectId: string,
    number: number,
  ): Promise<{ request: Params<'tasks.create'>; isFromFork: boolean; attachTo: (taskId: string) => Task }> {
    const { git, store } = this.context
    const { path } = store.projects.get(projectId)
    const { base: remote } = await this.remotes(path)
    const pull = await this.gh.json(path, ['pr', 'view', String(number), ...jsonFlag(headSchema)], headSchema)
    const name = pull.isCrossRepository ? `pull/${number}` : pull.headRefName
    const source = pull.isCrossRepository ? `refs/pull/${number}/head` : `refs/heads/${name}`
    const tracking = (branch: string): string => `refs/remotes/${remote.name}/${branch}`
    const refspecs = [
      `+${source}:${tracking(name)}`,
      `+refs/heads/${pull.baseRefName}:${tracking(pull.baseRefName)}`,
    ]
    await git(path, ['fetch', '--quiet', '--', remote.name, ...refspecs], { timeoutMs: NETWORK_TIMEOUT_MS })
    const local = await resolveCommit(git, path, `refs/heads/${name}`)
    const request = {
      projectId,
      title: pull.title,
      branch: `${remote.name}/${name}`,
      base: `${remote.name}/${pull.baseRefName}`,
    }
    const notes = [
      ...(local && local !== pull.headRefOid
        ? [`Your own branch ${name} was used, and it differs from the pull request's.`]
        : []),
      ...(pull.isCrossRepository
        ? ['This code comes from a fork, so the set-up was not run. Read it first.']
        : []),
    ]
    const attachTo = (id: string): Task => {
      store.tasks.update(id, { warnings: [...store.tasks.get(id).warnings, ...notes] })
      return this.watch.note(id, pull)
    }
    return { request, attachTo, isFromFork: pull.isCrossRepository }
  }

  /** To any remote. A pull request that the task has is then looked at again. */
  async push(taskId: string, remote?: string): Promise<Task> {
    await pushTask(this.context, taskId, remote)
    const { root, task } = checkoutOf(this.context.store, taskId)
    const { pull } = task
    return pull && isOpen(pull) ? this.watch.note(taskId, await this.watch.view(root, pull.number)) : task
  }

  async openPull({ taskId, title, body = '', draft }: Params<'github.openPull'>): Promise<Task> {
    const { git, store } = this.context
    const { root, task } = checkoutOf(store, taskId)
    await this.watch.refresh(task.projectId)
    if (isOpen(store.tasks.get(taskId).pull)) return this.push(taskId)
    if ((await git(root, ['status', '--porcelain'])).text)
      throw new MusterError(
        'conflict',
        `"${task.title}" has uncommitted changes, which a pull request would leave out. Commit them first.`,
      )
    await this.push(taskId)
    const { base, push } = await this.remotes(root)
    const target = [base, push].reduce(
      (name, remote) => (name.startsWith(`${remote.name}/`) ? name.slice(remote.name.length + 1) : name),
      task.base ?? '',
    )
    const head = base === push ? task.branch : `${push.owner}:${task.branch}`
    const printed = await this.gh.run(
      root,
      [
        'pr',
        'create',
        `--title=${title}`,
        '--body-file=-',
        `--base=${target}`,
        `--head=${head}`,
        ...(draft ? ['--draft'] : []),
      ],
      body,
    )
    const number = /\/pull\/(\d+)\s*$/.exec(printed)?.[1]
    if (!number) throw new MusterError('failed', 'gh did not say which pull request it opened.')
    return this.watch.note(taskId, await this.watch.view(root, Number(number)))
  }

  details(taskId: string): Promise<PullDetails> {
    return detailsOf(this.gh, this.pullOf(taskId))
  }

  feedback({ taskId, about }: Params<'github.feedback'>): Promise<string> {
    return feedbackOn(this.gh, this.pullOf(taskId), about)
  }

  /** Only the commit whose checks and reviews were shown. */
  async merge(taskId: string, strategy: Strategy): Promise<Task> {
    const { cwd, pull } = this.pullOf(taskId)
    await this.gh.run(cwd, [
      'pr',
      'merge',
      String(pull.number),
      `--${strategy}`,
      `--match-head-commit=${pull.head}`,
    ])
    return this.watch.note(taskId, await this.watch.view(cwd, pull.number))
  }

  private pullOf(taskId: string): { cwd: string; pull: Pull } {
    const { store } = this.context
    const { pull, title, projectId } = store.tasks.get(taskId)
    if (!pull) throw new MusterError('not_found', `"${title}" has no pull request.`)
    return { cwd: store.projects.get(projectId).path, pull }
  }

  private async findRemotes(cwd: string): ReturnType<typeof findRemotes> {
    return findRemotes(this.context.git, cwd, (await this.processes.environment()).env.GH_HOST)
  }

  private async remotes(cwd: string): Promise<{ base: Remote; push: Remote }> {
    const remotes = await this.findRemotes(cwd)
    if (!remotes) throw new MusterError('unsupported', 'This project has no remote on GitHub.')
    return remotes
  }
}
