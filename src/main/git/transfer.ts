// Fetching and pushing single branches. They name their refs in full, so a clone's own refspecs do not matter.
import { MusterError, detailsOf } from '@shared/errors'
import { reasonIn, wholeOutput } from './failure'
import type { Git } from './git'
import { withProjectHooks } from './hooks'
import { trackingRef } from './remotes'

export const FETCH_TIMEOUT_MS = 3 * 60_000
const PUSH_TIMEOUT_MS = 10 * 60_000
/** Git has no terminal here, and would otherwise open a window to ask. */
const NO_PROMPTS = {
  GIT_ASKPASS: '',
  SSH_ASKPASS_REQUIRE: 'never',
  GCM_INTERACTIVE: 'never',
}
const SETTINGS = ['credential.interactive=false', 'core.logAllRefUpdates=true'].flatMap((one) => ['-c', one])
const ONLY_THESE_REFS = [
  '--refmap=',
  '--no-tags',
  '--no-prune',
  '--no-write-fetch-head',
  '--no-recurse-submodules',
  '--no-auto-gc',
]
const HAS_MOVED =
  /\((fetch first|non-fast-forward|stale info|failed to update ref|incorrect old value provided|cannot lock ref.*)\)/
/** Another fetch, such as an editor's, has moved the same ref. */
const FETCHED_MEANWHILE = /is at \w+ but expected|reference already exists|incorrect old value provided/

/** The remote has commits that the push did not expect. */
export class RemoteMoved extends MusterError {}

/** The remote, or the `pre-push` hook, has refused it. */
export class PushRefused extends MusterError {}

/** `from` is a remote or an address. It never prompts. */
export async function fetchRefs(git: Git, cwd: string, from: string, refspecs: string[]): Promise<void> {
  const args = [...SETTINGS, 'fetch', '--quiet', ...ONLY_THESE_REFS, '--', from, ...refspecs]
  const fetch = (): Promise<unknown> => git(cwd, args, { env: NO_PROMPTS })
  await fetch().catch((error: unknown) => {
    if (!FETCHED_MEANWHILE.test(detailsOf(error).output ?? '')) throw error
    return fetch()
  })
}

/** Resolves to those of the branches that the remote does not have. It never prompts. */
export async function fetchBranches(
  git: Git,
  cwd: string,
  remote: string,
  branches: string[],
): Promise<string[]> {
  const fetch = (some: string[]): Promise<void> =>
    fetchRefs(
      git,
      cwd,
      remote,
      some.map((branch) => `+refs/heads/${branch}:${trackingRef(remote, branch)}`),
    )
  try {
    await fetch(branches)
    return []
  } catch (error) {
    if (!(error instanceof MusterError && error.message.includes("couldn't find remote ref"))) throw error
  }
  const { text } = await git(cwd, [...SETTINGS, 'ls-remote', '--heads', '--', remote, ...branches], {
    env: NO_PROMPTS,
  })
  const there = new Set(text.split('\n').map((line) => line.split('\trefs/heads/')[1]))
  const present = branches.filter((branch) => there.has(branch))
  if (present.length > 0) await fetch(present)
  return branches.filter((branch) => !there.has(branch))
}

export interface Push {
  remote: string
  branch: string
  commit: string
  /** The remote's commit that may be replaced. Without it, the push only adds. */
  over?: string
  /** For a push from a task's worktree, which may lack the hooks of this folder. */
  project?: string
}

export async function pushCommit(
  git: Git,
  cwd: string,
  { remote, branch, commit, over, project }: Push,
): Promise<void> {
  const ref = `refs/heads/${branch}`
  const flags = ['--porcelain', '--no-follow-tags', ...(over ? [`--force-with-lease=${ref}:${over}`] : [])]
  const { code, text, stderr } = await git(
    cwd,
    ['-c', `remote.${remote}.mirror=false`, 'push', ...flags, '--', remote, `${commit}:${ref}`],
    {
      allow: 'any',
      timeoutMs: PUSH_TIMEOUT_MS,
      env: project ? await withProjectHooks(git, cwd, project) : {},
    },
  )
  const verdict = /^!\t.*\t(.*)$/m.exec(text)?.[1] ?? ''
  // A branch whose name is a folder of another's fails in the same words.
  if (HAS_MOVED.test(verdict) && !stderr.includes('; cannot create'))
    throw new RemoteMoved('conflict', `${remote}/${branch} has commits that ${branch} lacks.`)
  if (code !== 0) {
    // A hook's standard output comes before git's own report.
    const printed = [text.replace(/^To .*\n[ +*!=-]\t[^]*/m, '').trimEnd(), stderr.trimEnd()].join('\n')
    const said = printed.replace(/^(remote:|error: failed to push some refs.*)/gm, '')
    throw new PushRefused(
      'failed',
      `${branch} could not be pushed to ${remote}: ${reasonIn(said) || verdict || 'the pre-push hook refused it'}`,
      { output: wholeOutput(`${printed}\n${verdict}`) },
    )
  }
  // Git leaves it alone in a clone that does not fetch this branch.
  await git(cwd, [...SETTINGS, 'update-ref', '-m', 'update by push', trackingRef(remote, branch), commit], {
    allow: 'any',
    signal: undefined,
  })
}
