import type { Params } from '@shared/contract'
import { MusterError } from '@shared/errors'
import type { Git } from '../../git/git'
import { trackingRef } from '../../git/remotes'
import { resolveCommit } from '../../git/rev-parse'
import { fetchRefs } from '../../git/transfer'
import { slugOf } from './gh'
import type { GhPull } from './pulls'
import { fetchRemoteOf, pushRemoteOf, sourceOf } from './repositories'
import type { Network } from './repositories'

interface PullBranch extends Pick<Params<'tasks.create'>, 'branch' | 'base'> {
  warnings: string[]
}

/** Fetches a pull request's branch and its base, for a task to start from. A stranger's is named `pull/N`. */
export async function fetchPullBranch(git: Git, network: Network, pull: GhPull): Promise<PullBranch> {
  const { cwd, id } = network.base
  const { number, baseRefName, headRefName, headRepository } = pull
  const baseRemote = fetchRemoteOf(network, id)
  if (!baseRemote)
    throw new MusterError(
      'not_found',
      `No remote leads to ${slugOf(network.base)}. Add one with "git remote add upstream ${sourceOf(network)}".`,
    )
  // Where a branch with no settings of its own would go.
  const own = (await pushRemoteOf(git, network, `pull/${number}`)).repository.id
  // A fork's `main` cannot be checked out beside the project's.
  const isOwn = headRepository?.id === id || (headRepository?.id === own && headRefName !== baseRefName)
  const headRemote = isOwn ? fetchRemoteOf(network, headRepository.id) : undefined
  const [remote, name] = headRemote ? [headRemote, headRefName] : [baseRemote, `pull/${number}`]
  const source = headRemote ? `refs/heads/${name}` : `refs/pull/${number}/head`
  await fetchRefs(git, cwd, remote, [`+${source}:${trackingRef(remote, name)}`])
  await fetchRefs(git, cwd, baseRemote, [
    `+refs/heads/${baseRefName}:${trackingRef(baseRemote, baseRefName)}`,
  ])
  const local = await resolveCommit(git, cwd, `refs/heads/${name}`)
  return {
    branch: `${remote}/${name}`,
    base: `${baseRemote}/${baseRefName}`,
    warnings:
      local && local !== pull.headRefOid
        ? [`Your own branch ${name} was used, and it differs from the pull request's.`]
        : [],
  }
}
