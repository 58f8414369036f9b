import type { Lifetime } from '@shared/emitter'
import { MusterError, messageOf } from '@shared/errors'
import type { Project, Upstream } from '@shared/model'
import { plural } from '@shared/text'
import { countLacking } from '../../git/history'
import { chooseRemote, readRemotes } from '../../git/remotes'
import { RemoteMoved, pushCommit } from '../../git/transfer'
import { withOptions } from '../../git/git'
import { requireFolder } from '../context'
import type { TaskContext } from '../context'
import { KeyedQueue } from '../keyed-queue'
import { Overtaken, advanceBranch, announceAdvance, checkoutOfBranch } from '../landing/advance'
import type { TaskWatcher } from '../watching/task-watcher'
import { readBase } from './base'
import type { Base, Tip } from './base'
import { mergeTips } from './merge-tips'

const FETCH_EVERY_MS = Number(process.env.MUSTER_FETCH_EVERY_MS) || 5 * 60_000
/** At a start, the window and the sessions come first. */
const FIRST_LOOK_AFTER_MS = 3000

type News = Partial<Pick<Upstream, 'problem' | 'fetchedAt'>>

/** Keeps each project's `upstream` true, and moves its default branch to and from its remotes when asked. */
export class ProjectUpstreams {
  private readonly counting = new KeyedQueue()
  private readonly due = new Set<string>()
  private isClosed = false

  constructor(
    private readonly context: TaskContext,
    private readonly watcher: TaskWatcher,
  ) {}

  start(lifetime: Lifetime): void {
    const { store, fetches } = this.context
    const fetchForLiveTasks = (): void => {
      for (const { id } of store.projects.all())
        if (store.tasks.of(id).some(({ archived, base }) => base && !archived)) void fetches.refresh(id)
    }
    const timers = [
      setInterval(fetchForLiveTasks, FETCH_EVERY_MS).unref(),
      setTimeout(() => {
        for (const { id } of store.projects.all()) this.countSoon(id)
        fetchForLiveTasks()
      }, FIRST_LOOK_AFTER_MS).unref(),
    ]
    lifetime.own(
      () => ((this.isClosed = true), timers.forEach(clearTimeout)),
      fetches.fetched.on(({ projectId, problem }) => {
        void this.count(projectId, problem ? { problem } : { problem, fetchedAt: Date.now() })
      }),
      this.watcher.refsMoved.on(({ project: { id, defaultBranch = '' }, concerns }) => {
        if (concerns(defaultBranch)) this.countSoon(id)
      }),
    )
  }

  async fetch(id: string): Promise<Project> {
    const { store, fetches } = this.context
    requireFolder(store.projects.get(id))
    await this.count(id, { problem: await fetches.now(id) })
    return store.projects.get(id)
  }

  async update(id: string): Promise<Project> {
    const { store, operations } = this.context
    const { path } = await this.fetch(id)
    const { local, base } = await this.defaultBranchOf(id)
    const checkout = await checkoutOfBranch(this.context.git, path, local.name)
    await operations.runOnAll([], { alsoIn: checkout, givesWay: true }, async (_, signal) => {
      const git = withOptions(this.context.git, { signal })
      const to = await mergeTips(git, path, local.name, base.newest.commit, base.diverged)
      if (to === local.commit) return
      const advance = { branch: local.name, from: local.commit, to, checkout, why: 'muster: caught up' }
      await advanceBranch(this.context, git, path, advance).catch((error: unknown) => {
        throw error instanceof Overtaken
          ? new MusterError('conflict', `${local.name} has moved meanwhile. Try again.`)
          : error
      })
      await announceAdvance(git, advance)
    })
    await this.count(id)
    return store.projects.get(id)
  }

  async push(id: string, wanted?: string): Promise<Project> {
    const { store, git } = this.context
    const { path } = store.projects.get(id)
    const { name: branch, commit } = (await this.defaultBranchOf(id)).local
    const remote = chooseRemote(await readRemotes(git, path), branch, wanted)
    await pushCommit(git, path, { remote, branch, commit }).catch(async (error: unknown) => {
      if (!(error instanceof RemoteMoved)) throw error
      const behind = (await this.fetch(id)).upstream?.behind
      const lacking = behind ? plural(behind, 'commit') : 'commits'
      throw new MusterError(
        'conflict',
        `${remote}/${branch} has ${lacking} that ${branch} lacks, so nothing was pushed. Update ${branch}, and push again.`,
      )
    })
    await this.count(id)
    return store.projects.get(id)
  }

  /** It never fails. */
  count(id: string, news: News = {}): Promise<void> {
    return this.counting
      .run(id, async () => {
        this.due.delete(id)
        const { store } = this.context
        const project = this.isClosed ? undefined : store.projects.find(id)
        if (!project?.isGit || project.missing) return
        const found = await this.read(project, news)
        if (!this.isClosed && store.projects.find(id)) store.projects.observe(id, found)
      })
      .catch((error: unknown) => {
        if (!this.isClosed)
          this.context.log(`Could not compare a project with its remote: ${messageOf(error)}`)
      })
      .then(() => this.dropIfStale(id))
  }

  /** Counts from before a start that could not be made again, as when the project's folder has gone. */
  private dropIfStale(id: string): void {
    const { projects } = this.context.store
    if (!this.isClosed && projects.find(id)?.upstream?.isStale) projects.observe(id, { upstream: undefined })
  }

  private countSoon(id: string): void {
    if (this.due.has(id)) return
    this.due.add(id)
    void this.count(id)
  }

  private async read(project: Project, news: News): Promise<Pick<Project, 'upstream' | 'remotes'>> {
    const { git } = this.context
    const { path, defaultBranch: name = '' } = project
    const { names, targetOf, sourcesOf } = await readRemotes(git, path)
    const target = targetOf(name)
    if (!target) return { upstream: undefined, remotes: undefined }
    await this.watcher.watchRefs(project)
    const base = await readBase(git, path, { base: name })
    const own = base?.local ? [base.local.commit] : []
    const copies = base?.tips.filter((tip) => tip !== base.local) ?? []
    const theirs = copies.map(({ commit }) => commit)
    const pushed = (await readBase(git, path, { base: `${target}/${name}` }))?.newest.commit ?? []
    const furthest = [...(base?.diverged ?? []), base?.newest, ...copies].find((tip) => tip !== base?.local)
    const upstream = {
      ...project.upstream,
      ...news,
      isStale: undefined,
      name: furthest?.name ?? `${sourcesOf(name)[0]}/${name}`,
      ahead: await countLacking(git, path, own, [theirs, pushed].flat()),
      hasDiverged: base?.diverged.length ? true : undefined,
      behind: own.length > 0 ? await countLacking(git, path, theirs, own) : 0,
    }
    return { upstream, remotes: [...new Set([target, ...names])] }
  }

  private async defaultBranchOf(id: string): Promise<{ local: Tip; base: Base }> {
    const project = this.context.store.projects.get(id)
    requireFolder(project)
    const base = await readBase(this.context.git, project.path, { base: project.defaultBranch ?? null })
    if (base?.local) return { local: base.local, base }
    throw new MusterError('unsupported', `${project.name} has no local default branch with a commit.`)
  }
}
