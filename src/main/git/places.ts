// Git records no way from a repository to its main checkout, and with `core.worktree` none from the checkout to the
// repository. Both are known only by asking from a project's folder, so what it answered there is kept.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Environment } from '../processes/environment'

export interface Place {
  /** The git folder that all its worktrees share. */
  commonDir: string
  /** The one with this checkout's HEAD and index. */
  gitFolder: string
  /** Of the checkout. A bare repository has none. */
  root?: string
}

/** `isLinked`: its root has a `.git`, by which it can be found again. */
const places = new Map<string, Place & { isLinked: boolean }>()

export function notePlace(folder: string, place: Place | undefined): void {
  if (!place) places.delete(folder)
  else places.set(folder, { ...place, isLinked: Boolean(place.root && existsSync(join(place.root, '.git'))) })
}

/** Where a folder is, if looking upwards for a `.git` would not tell. */
export const unlinkedPlaceOf = (folder: string): Place | undefined =>
  [places.get(folder)].find((place) => !place?.isLinked)

export const gitFolderOfUnlinked = (root: string): string | undefined =>
  [...places.values()].find((place) => place.root === root && !place.isLinked)?.gitFolder

export const knownMainCheckout = (commonDir: string): string | undefined =>
  [...places.values()].find(({ root, gitFolder }) => root && gitFolder === commonDir)?.root

/** Names the repository where git would not find it, or by `safe.bareRepository` would not look. */
export function addressOf(cwd: string): Environment {
  const gitFolder = gitFolderOfUnlinked(cwd)
  if (gitFolder) return { GIT_DIR: gitFolder }
  return [...places.values()].some(({ commonDir }) => commonDir === cwd) ? { GIT_DIR: cwd } : {}
}
