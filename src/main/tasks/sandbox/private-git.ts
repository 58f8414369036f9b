// A sandbox cannot write to the repository, so its git works on a private one and offers what it has made.
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { quotePosix } from '@shared/text'
import type { Git } from '../../git/git'
import { UPDATED } from '../../git/reflog'
import { resolveCommit } from '../../git/rev-parse'
import { QUIETLY } from '../../git/snapshot'
import SCRIPT from './private-git.sh?raw'
import { readUntrusted } from './untrusted-file'

export interface GitPlaces {
  GIT: string
  ROOT: string
  RECORD: string
  COMMON: string
  OWN: string
  HOOKS: string
}

export function privateGitScript(places: GitPlaces, role: 'as_git' | 'as_hook'): string {
  const variables = Object.entries(places).map(([name, path]) => `${name}=${quotePosix(String(path))}`)
  return ['#!/bin/sh', ...variables, 'has_index=', SCRIPT, `${role} "$@"`, ''].join('\n')
}

/** Each object is hashed and checked as it is read, so none can pass for another. */
export const UNPACK = ['unpack-objects', '-q', '--strict']

/** The object ids of an offer, or none if there is no offer. */
export function offerIn(own: string): string[] {
  try {
    return (
      readUntrusted(join(own, 'offer'), 200)
        .toString()
        .match(/\b[\da-f]{40,64}\b/g) ?? []
    )
  } catch {
    return []
  }
}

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
