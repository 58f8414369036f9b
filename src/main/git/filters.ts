// Clean and smudge filters make what git holds differ from what is on the disk.
import { readFile } from 'node:fs/promises'
import { MusterError } from '@shared/errors'
import type { Git, IndexGit } from './git'
import { asInput, rawFields, readable, within } from './raw-path'
import type { RawPath } from './raw-path'

/** git-crypt, transcrypt, git-agecrypt and the usual names for sops. */
const ENCRYPTING = /crypt|sops/
/** Each takes a git of its own. More are taken to differ. */
const MOST_COMPARED = 200

/** By path, for those that have one. */
async function filtersOf(git: IndexGit, paths: RawPath[]): Promise<Map<RawPath, string>> {
  const filters = new Map<RawPath, string>()
  if (paths.length === 0) return filters
  const { bytes } = await git(['check-attr', '-z', '--stdin', 'filter'], { input: asInput(paths) })
  const parts = bytes.toString('latin1').split('\0')
  for (let at = 0; at + 2 < parts.length; at += 3) {
    const [path = '', , name = ''] = parts.slice(at, at + 3)
    if (!/^(unspecified|unset|set|)$/.test(name)) filters.set(path, name)
  }
  return filters
}

/** Git passes over a filter that is not configured, as after `git-crypt lock`, and would store such a file as it is. */
export async function refuseUnencrypted(git: IndexGit, paths: RawPath[]): Promise<void> {
  const secrets = [...(await filtersOf(git, paths))].filter(([, name]) => ENCRYPTING.test(name))
  for (const [name, path] of new Map(secrets.map(([file, filter]) => [filter, file]))) {
    const isSet = async (key: string): Promise<boolean> =>
      (await git(['config', '--get', `filter.${name}.${key}`], { allow: [1] })).text !== ''
    if ((await isSet('clean')) || (await isSet('process'))) continue
    throw new MusterError(
      'conflict',
      `${readable(path)} is meant to be encrypted, but the "${name}" filter is not set up, so git would store it readable. Unlock the repository, or take that change back.`,
      { cause: 'filter' },
    )
  }
}

/** Whether git-crypt holds this file, and so has a way to show its text. */
export async function isInGitCrypt(git: Git, root: string, path: RawPath): Promise<boolean> {
  const filters = await filtersOf((args, options) => git(root, args, options), [path])
  return filters.get(path)?.startsWith('git-crypt') ?? false
}

/** Files that git calls clean and could not give back, since a filter strips part of them, such as a notebook's output. */
export async function strippedFiles(git: Git, root: string): Promise<RawPath[]> {
  const filtered = rawFields(await git(root, ['ls-files', '-z', '--', '.', ':(exclude,attr:!filter)']))
  const paths = [...(await filtersOf((args, options) => git(root, args, options), filtered))].flatMap(
    ([path, name]) => (name === 'lfs' || ENCRYPTING.test(name) ? [] : path),
  )
  const stripped = paths.slice(MOST_COMPARED)
  for (const path of paths.slice(0, MOST_COMPARED)) {
    const present = await readFile(within(root, path)).catch(() => undefined)
    if (!present) continue
    const held = await git(root, ['cat-file', '--filters', `:0:${readable(path)}`], { allow: 'any' }).catch(
      () => undefined,
    )
    if (!held?.bytes.equals(present)) stripped.push(path)
  }
  return stripped
}
