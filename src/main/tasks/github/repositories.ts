import { z } from 'zod'
import { MusterError } from '@shared/errors'
import type { Git } from '../../git/git'
import { readRemotes } from '../../git/remotes'
import type { TaskContext } from '../context'
import { TokenRefused, jsonFlag, notSignedIn, placeOf, slugOf } from './gh'
import type { Gh, Place } from './gh'
import { listRemotes } from './remotes'
import type { Remote } from './remotes'

const REMOTE_SETTINGS = '^(remote\\..*\\.(url|pushurl|gh-resolved)$|url\\.)'

const repositorySchema = z.object({ id: z.string(), url: z.url(), isInOrganization: z.boolean() })

export interface Repository extends Place {
  id: string
  isInOrganization: boolean
}

/** A project's repositories on GitHub. */
export interface Network {
  /** The one that its issues and pull requests are in. */
  base: Repository
  /** Those of its remotes that are on the same host. */
  remotes: (Pick<Remote, 'remote' | 'url' | 'isForPush'> & { repository: Repository })[]
}

/** `repository` is only Muster's guess, since gh could not be asked. */
type Finding = Network | { repository: string; problem: MusterError } | undefined

export const fetchRemoteOf = ({ remotes }: Network, repositoryId: string): string | undefined =>
  remotes.find(({ repository, isForPush }) => repository.id === repositoryId && !isForPush)?.remote

/** Where git gets the base repository. After `gh repo set-default` no remote may lead there, so another's address is adapted. */
export function sourceOf(network: Network): string {
  const { base, remotes } = network
  const other = remotes[0]?.url ?? `https://${base.host}/${slugOf(base)}`
  return fetchRemoteOf(network, base.id) ?? other.replace(/[\w.-]+\/[\w.-]+\/?$/, `${slugOf(base)}.git`)
}

/** Where git would push a branch, if that is on GitHub, or else another remote that is. */
export async function pushRemoteOf(
  git: Git,
  { base, remotes }: Network,
  branch: string,
): Promise<Network['remotes'][number]> {
  const target = (await readRemotes(git, base.cwd)).targetOf(branch)
  const usable = remotes.filter(({ isForPush }) => isForPush)
  const [found = usable[0]] = [target, 'origin'].flatMap((name) =>
    usable.filter(({ remote }) => remote === name),
  )
  if (found) return found
  throw new MusterError('unsupported', `No remote of this project pushes to ${base.host}.`)
}

/** Lets gh say which repository a project means, so that Muster and the user's own commands agree. */
export class Repositories {
  private readonly known = new Map<string, { settings: string; network: Network }>()

  constructor(
    private readonly context: TaskContext,
    private readonly gh: Gh,
  ) {}

  /** Nothing, for a project that is not on GitHub. A repository is remembered until its remotes change. */
  async find(projectId: string): Promise<Network | undefined> {
    const finding = await this.look(projectId, true)
    if (finding && 'problem' in finding) throw finding.problem
    return finding
  }

  async of(projectId: string): Promise<Network> {
    const network = await this.find(projectId)
    if (!network)
      throw new MusterError(
        'unsupported',
        'This project has no remote on GitHub, or on another host that gh is signed in to.',
      )
    return network
  }

  async look(projectId: string, mayRemember = false): Promise<Finding> {
    const { git, store } = this.context
    const { path, isGit } = store.projects.get(projectId)
    if (!isGit) return undefined
    const { text } = await git(path, ['config', '--get-regexp', REMOTE_SETTINGS], { allow: [1] })
    const [settings, known] = [`${path}\n${text}`, this.known.get(projectId)]
    if (mayRemember && known?.settings === settings) return known.network
    const finding = text ? await this.ask(path) : undefined
    if (finding && 'base' in finding) this.known.set(projectId, { settings, network: finding })
    else this.known.delete(projectId)
    return finding
  }

  private async ask(cwd: string): Promise<Finding> {
    const { git, processes } = this.context
    const remotes = await listRemotes(git, processes, cwd)
    if (remotes.length === 0) return undefined
    const { GH_HOST } = (await processes.environment()).env
    const likely = remotes.filter(({ host }) => /github|\.ghe\.com$/.test(host) || host === GH_HOST)
    const [guess] = ['upstream', 'github', 'origin', ''].flatMap((wanted) =>
      (likely.length > 0 ? likely : remotes).filter(({ remote }) => !wanted || remote === wanted),
    )
    try {
      const args = ['repo', 'view', ...jsonFlag(repositorySchema)]
      const { url, ...facts } = await this.gh.json({ cwd, host: guess?.host }, args, repositorySchema)
      const base = { ...placeOf(cwd, url), ...facts }
      return { base, remotes: await this.identify(base, remotes) }
    } catch (error) {
      if (!(error instanceof MusterError) || !guess) throw error
      // Only a gh that has tried a host shows that the host is GitHub's.
      const hasTried = error instanceof TokenRefused || ['failed', 'busy'].includes(error.kind)
      if (likely.length === 0 && !hasTried) return undefined
      const isUnknownHost = error.kind === 'unsupported' && !GH_HOST
      return { repository: slugOf(guess), problem: isUnknownHost ? notSignedIn(guess.host) : error }
    }
  }

  /** A repository that has been renamed or moved still answers to its old name, so names cannot be compared. */
  private async identify(base: Repository, all: Remote[]): Promise<Network['remotes']> {
    const remotes = all.filter(({ host }) => host === new URL(`https://${base.host}`).hostname)
    const found = new Map<string, Repository | undefined>([[slugOf(base), base]])
    for (const { owner, name } of remotes)
      if (!found.has(slugOf({ owner, name })))
        found.set(slugOf({ owner, name }), await this.lookUp({ ...base, owner, name }))
    return remotes.flatMap(({ remote, url, isForPush, ...address }) => {
      const repository = found.get(slugOf(address))
      return repository ? { remote, url, isForPush, repository } : []
    })
  }

  private async lookUp(place: Place): Promise<Repository | undefined> {
    const fields = Object.keys(repositorySchema.shape).join(' ')
    try {
      const { url, ...facts } = await this.gh.repository(
        place,
        { fields, allowsMissing: true },
        repositorySchema,
      )
      return { ...placeOf(place.cwd, url), ...facts }
    } catch (error) {
      // A remote may lead to a fork that has been deleted.
      if (error instanceof MusterError && error.kind === 'not_found') return undefined
      throw error
    }
  }
}
