// A sandbox cannot write to the repository, so its git works on a private one and offers what it has made.
import { existsSync, globSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { quotePosix } from '@shared/text'
import type { Git } from '../../git/git'
import { UPDATED } from '../../git/reflog'
import { resolveCommit } from '../../git/rev-parse'
import { QUIETLY } from '../../git/snapshot'
import { commonDirOf, privateGitFolderOf } from '../../git/worktree'
import { takeLargeFiles } from './large-files'
import SCRIPT from './private-git.sh?raw'
import { readUntrusted } from './untrusted-file'

export interface GitPlaces {
  GIT: string
  ROOT: string
  RECORD: string
  COMMON: string
  OWN: string
  HOOKS: string
  /** Where the agent was started, which is below `ROOT` for a project in a subfolder. */
  START?: string
}

export function privateGitScript(places: GitPlaces, role: 'as_git' | 'as_hook'): string {
  const variables = Object.entries(places).map(([name, path]) => `${name}=${quotePosix(String(path))}`)
  return ['#!/bin/sh', ...variables, 'has_index=', SCRIPT, `${role} "$@"`, ''].join('\n')
}

/** Each object is hashed and checked as it is read, so none can pass for another. */
export const UNPACK = ['unpack-objects', '-q', '--strict']

const MOST_BRANCHES = 20

function idsIn(file: string): string[] {
  try {
    return (
      readUntrusted(file, 200)
        .toString()
        .match(/\b[\da-f]{40,64}\b/g) ?? []
    )
  } catch {
    return []
  }
}

/** The object ids of an offer, or none if there is no offer. */
export const offerIn = (own: string): string[] => idsIn(join(own, 'offer'))

export const packIn = (own: string): Buffer => readUntrusted(join(own, 'offer.pack'))

/** Moves a checkout's own branch, and nothing else, to the commit on offer. It can be repeated, also after a kill. */
export async function takeOffer(git: Git, root: string, own: string): Promise<void> {
  const [from, to] = offerIn(own)
  if (!from || !to) return
  try {
    const head = await resolveCommit(git, root, 'HEAD')
    if (head !== from && head !== to) throw new Error('The branch had moved meanwhile.')
    if (head === from) {
      await git(root, UNPACK, { input: packIn(own) })
      const beyond = [`${to}^{commit}`, '--not', '--all']
      await git(root, ['rev-list', '--quiet', '--objects', ...beyond])
      await takeLargeFiles(own, commonDirOf(root))
      // The reflog is how a task's own commits are told from its base's.
      const made = (await git(root, ['rev-list', ...beyond])).text.replaceAll('\n', ' ')
      const why = made ? `${UPDATED} ${made}` : `reset: moving to ${to}`
      await git(root, [...QUIETLY, 'update-ref', '-m', why, 'HEAD', to, from])
    }
    await git(root, [...QUIETLY, 'reset', '--quiet', '--no-refresh', '--', ':/'])
  } finally {
    if (offerIn(own)[1] === to) rmSync(join(own, 'offer'), { force: true })
  }
}

/** What only the private repository of this checkout has, as phrases for a person. */
export async function keptInSandbox(git: Git, root: string): Promise<string[]> {
  const own = privateGitFolderOf(root)
  if (!own) return []
  const kept = existsSync(join(own, 'refs', 'stash')) ? ['what its agent has stashed in the sandbox'] : []
  const heads = join(own, 'refs', 'heads')
  for (const name of globSync('**', { cwd: heads }).slice(0, MOST_BRANCHES)) {
    const [commit] = idsIn(join(heads, name))
    if (!commit || (await resolveCommit(git, root, `refs/heads/${name}`))) continue
    const { code } = await git(root, ['merge-base', '--is-ancestor', commit, 'HEAD'], { allow: [1, 128] })
    if (code !== 0) kept.push(`the branch ${name} that its agent has made in the sandbox`)
  }
  return kept
}
