import { setTimeout as delay } from 'node:timers/promises'
import { Emitter } from '@shared/emitter'
import { detailsOf, messageOf } from '@shared/errors'
import type { Project } from '@shared/model'
import type { Settings } from '@shared/settings'
import { reasonIn } from '../../git/failure'
import { withOptions } from '../../git/git'
import type { Git } from '../../git/git'
import { readRemotes, splitRemoteBranch, trackingRef } from '../../git/remotes'
import type { Remotes } from '../../git/remotes'
import { resolveCommit } from '../../git/rev-parse'
import { FETCH_TIMEOUT_MS, fetchBranches } from '../../git/transfer'
import type { Store } from '../../store/store'
import { KeyedQueue } from '../keyed-queue'

/** How long each kind of caller waits. The fetch itself goes on. */
const PATIENCE_MS = { start: 3000, task: 10_000, user: 20_000 }
/** While one start is under way, another takes its fetch if that is no older than this. */
const SHARED_FOR_MS = 10_000
/** What git allows in a branch's name. A base can also be `HEAD~2`. */
const BRANCH_NAME =
  /^(?!.*(\.\.|@\{|\/\/|(^|\/)\.|\.lock(\/|$)|[./]$))[^\0- ~^:?*[\\\x7f/-][^\0- ~^:?*[\\\x7f]*$/

interface Parts {
  store: Store
  git: Git
  settings: () => Settings
}

interface Fetch {
  bases: Set<string>
  /** Resolves to why it failed. */
  done: Promise<string | undefined>
  cancel: AbortController
  beganAt?: number
  /** How many starts rely on it. */
  holders: number
}

export interface Fetched {
  projectId: string
  problem?: string
  /** Bases that every remote which could have them has said that it lacks. */
  absent: string[]
}

/** Git follows the cause with general advice. */
function causeOf(error: unknown): string {
  const [line] =
    detailsOf(error)
      .output?.split('\n')
      .filter((one) => !/^warning: /i.test(one)) ?? []
  return reasonIn(line ?? '') || messageOf(error)
}

/** The branches to ask each remote for. */
function wantedFrom(remotes: Remotes, bases: Iterable<string>): Map<string, Map<string, string>> {
  const wanted = new Map<string, Map<string, string>>()
  for (const base of bases) {
    if (!BRANCH_NAME.test(base) || /^(HEAD|[\da-f]{40,})$/.test(base)) continue
    const named = splitRemoteBranch(remotes.names, base)
    for (const [remote, branch] of named
      ? [named]
      : remotes.sourcesOf(base).map((one) => [one, base] as const))
      wanted.set(remote, (wanted.get(remote) ?? new Map<string, string>()).set(base, branch))
  }
  return wanted
}

/** Fetches the bases of a project's tasks: one fetch at a time, shared by all who ask before it begins. */
export class Fetches {
  readonly fetched = new Emitter<Fetched>()
  private readonly queue = new KeyedQueue()
  private readonly pending = new Map<string, Set<Fetch>>()
  private readonly held = new Map<string, Fetch>()
  private isClosed = false

  constructor(private readonly parts: Parts) {}

  /** For a start, which calls `release` once it has its files. `ready` is as `refresh`. */
  hold(project: Project, base?: string): { ready: Promise<string | undefined>; release: () => void } {
    if (!this.parts.settings().fetch) return { ready: Promise.resolve(undefined), release: () => undefined }
    const last = this.held.get(project.id)
    const name = base ?? project.defaultBranch
    const isFresh = last && performance.now() - (last.beganAt ?? Infinity) < SHARED_FOR_MS
    const fetch = isFresh && last.bases.has(name ?? '') ? last : this.join(project.id, name)
    fetch.holders++
    this.held.set(project.id, fetch)
    const release = (): void => {
      if (--fetch.holders === 0 && this.held.get(project.id) === fetch) this.held.delete(project.id)
    }
    return { ready: this.waitFor(fetch, PATIENCE_MS.start), release }
  }

  /** Resolves to why the newest commits may be missing, if they may. It never fails. */
  async refresh(projectId: string, base?: string): Promise<string | undefined> {
    if (this.parts.settings().fetch) return this.waitFor(this.join(projectId, base), PATIENCE_MS.task)
    return undefined
  }

  /** Whatever the settings say, and without waiting behind a fetch that has stalled. */
  now(projectId: string, base?: string): Promise<string | undefined> {
    for (const { beganAt = Infinity, cancel } of this.pending.get(projectId) ?? [])
      if (performance.now() - beganAt > PATIENCE_MS.start) cancel.abort()
    return this.waitFor(this.join(projectId, base), PATIENCE_MS.user)
  }

  cancel(): void {
    for (const fetches of this.pending.values()) for (const { cancel } of fetches) cancel.abort()
  }

  close(): void {
    this.isClosed = true
    this.cancel()
  }

  private waitFor({ done }: Fetch, ms: number): Promise<string | undefined> {
    return Promise.race([done, delay(ms, 'The remote is slow to answer.', { ref: false })])
  }

  private join(projectId: string, base: string | undefined): Fetch {
    const { projects, tasks } = this.parts.store
    const pending = this.pending.get(projectId) ?? new Set<Fetch>()
    const waiting = [...pending].find(
      ({ beganAt, cancel }) => beganAt === undefined && !cancel.signal.aborted,
    )
    const fetch: Fetch = waiting ?? {
      bases: new Set(),
      cancel: new AbortController(),
      holders: 0,
      done: this.queue
        .run(projectId, () => this.perform(projectId, fetch))
        .catch(() => 'The fetch was stopped.')
        .finally(() => pending.delete(fetch) && pending.size === 0 && this.pending.delete(projectId)),
    }
    this.pending.set(projectId, pending.add(fetch))
    const inUse = tasks.of(projectId).flatMap((task) => (task.archived || task.onTaskId ? [] : task.base))
    for (const name of [base, projects.find(projectId)?.defaultBranch, ...inUse])
      if (name) fetch.bases.add(name)
    return fetch
  }

  private async perform(projectId: string, fetch: Fetch): Promise<string | undefined> {
    const project = this.parts.store.projects.find(projectId)
    if (!project?.isGit || project.missing || this.isClosed) return undefined
    const { signal } = fetch.cancel
    const git = withOptions(this.parts.git, { signal, timeoutMs: FETCH_TIMEOUT_MS })
    const remotes = await readRemotes(git, project.path)
    fetch.beganAt = performance.now()
    const wanted = wantedFrom(remotes, fetch.bases)
    if (wanted.size === 0) return undefined
    const absent = new Set([...wanted.values()].flatMap((branches) => [...branches.keys()]))
    const problems = await Promise.all(
      Array.from(wanted, async ([remote, branches]) => {
        let lacking: string[] = []
        try {
          lacking = await fetchBranches(git, project.path, remote, [...new Set(branches.values())])
          const own = branches.get(project.defaultBranch ?? '')
          // Work would go on from a copy that never moves again.
          const isGone =
            own && lacking.includes(own) && (await resolveCommit(git, project.path, trackingRef(remote, own)))
          return isGone ? `${remote} no longer has ${own}. It may have been renamed.` : undefined
        } catch (error) {
          return `${remote} could not be fetched: ${causeOf(error)}`
        } finally {
          for (const [base, branch] of branches) if (!lacking.includes(branch)) absent.delete(base)
        }
      }),
    )
    signal.throwIfAborted()
    const problem = problems.find(Boolean)
    this.fetched.emit({ projectId, problem, absent: [...absent] })
    return problem
  }
}
