import { MusterError } from '@shared/errors'
import { fields } from './git'
import type { Git } from './git'

/** By convention, the repository that a fork was made from. */
export const FORKED_FROM = 'upstream'

export interface Remotes {
  names: string[]
  /** Whether the branch is set to track a remote's branch of its own name. */
  isTracking: (branch: string) => boolean
  /** Those that may have newer commits for a branch of this name. */
  sourcesOf: (branch: string) => string[]
  /** Where `git push` would send it. */
  targetOf: (branch: string) => string | undefined
}

export const trackingRef = (remote: string, branch: string): string => `refs/remotes/${remote}/${branch}`

/** A remote's branch as the user names it, such as `origin/main`. */
export function splitRemoteBranch(names: string[], name: string): [string, string] | undefined {
  const remote = names.find((one) => name.startsWith(`${one}/`))
  return remote ? [remote, name.slice(remote.length + 1)] : undefined
}

export async function readRemotes(git: Git, cwd: string): Promise<Remotes> {
  const keys = '^(remote\\.(.*\\.url|pushdefault)|branch\\..*\\.(remote|pushremote|merge))$'
  const listing = await git(cwd, ['config', '-z', '--get-regexp', keys], { allow: [1] })
  const config = new Map(fields(listing).map((entry) => entry.split('\n', 2) as [string, string]))
  const names = [...config.keys()].flatMap((key) => /^remote\.(.*)\.url$/.exec(key)?.[1] ?? [])
  const firstKnown = (...wanted: (string | undefined)[]): string | undefined =>
    [...wanted, 'origin', ...names].find((name) => name !== undefined && names.includes(name))
  const tracked = (branch: string): string | undefined => config.get(`branch.${branch}.remote`)
  return {
    names,
    isTracking: (branch) => config.get(`branch.${branch}.merge`) === `refs/heads/${branch}`,
    sourcesOf: (branch) =>
      [...new Set([firstKnown(tracked(branch)), FORKED_FROM])].filter(
        (name): name is string => name !== undefined && names.includes(name),
      ),
    targetOf: (branch) =>
      firstKnown(
        config.get(`branch.${branch}.pushremote`),
        config.get('remote.pushdefault'),
        tracked(branch),
      ),
  }
}

export function chooseRemote({ names, targetOf }: Remotes, branch: string, wanted?: string): string {
  const remote = wanted ?? targetOf(branch)
  if (remote && names.includes(remote)) return remote
  throw names.length === 0
    ? new MusterError('unsupported', 'This repository has no remote. Add one with "git remote add".')
    : new MusterError('not_found', `There is no remote named "${wanted}". Choose from ${names.join(', ')}.`)
}
