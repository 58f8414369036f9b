// Where a task's files are, and the one check that keeps a path among them.
import { lstatSync, realpathSync } from 'node:fs'
import { basename, dirname, join, relative, resolve, sep } from 'node:path'
import { MusterError, codeOf, messageOf } from '@shared/errors'
import { gitFolderOf } from '../../git/worktree'
import { isWithin } from '../../store/paths'
import type { Store } from '../../store/store'
import { checkoutOf, refuseIfUnusable } from '../checkout'

export interface Ground {
  /** The top of the checkout, as in a review, or the task's folder outside git. */
  root: string
  isGit: boolean
}

/** Windows also takes the name with dots, spaces or a stream after it, and in its short form. */
const GIT_NAME = /^(\.git|git~1)[. ]*(:.*)?$/i

const REASONS: Record<string, string> = {
  ENOSPC: 'the disk is full',
  EDQUOT: 'your disk quota is used up',
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  EBUSY: 'another program has it open',
  EROFS: 'the disk is read-only',
  ELOOP: 'its links form a loop',
  ENAMETOOLONG: 'its name is too long',
  ENOTDIR: 'part of its path is a file',
  EEXIST: 'part of its path is a file',
}

export const isAbsent = (error: unknown): boolean => ['ENOENT', 'ENOTDIR'].includes(String(codeOf(error)))

export const isGitName = (name: string): boolean => GIT_NAME.test(name)

export function groundOf(store: Store, taskId: string): Ground {
  const task = store.tasks.get(taskId)
  if (store.projects.get(task.projectId).isGit) return { root: checkoutOf(store, taskId).root, isGit: true }
  refuseIfUnusable(task)
  return { root: task.path, isGit: false }
}

/** A system's error as a sentence, which names the file as the user does. */
export function failureTo(verb: string, path: string, error: unknown): MusterError {
  if (error instanceof MusterError) return error
  const reason = REASONS[String(codeOf(error))] ?? messageOf(error).split(',')[0]
  return new MusterError('failed', `Could not ${verb} ${path}: ${reason}.`)
}

export const pathFrom = (root: string, place: string): string => relative(root, place).replaceAll(sep, '/')

/** It need not exist, but a link to nothing is refused: where that leads is not settled yet. */
function realPlace(place: string, path: string): string {
  try {
    return realpathSync.native(place)
  } catch (error) {
    if (!isAbsent(error) || dirname(place) === place) throw failureTo('open', path, error)
    if (codeOf(error) === 'ENOENT' && lstatSync(place, { throwIfNoEntry: false }))
      throw new MusterError('invalid', `${path} leads through a link to nothing.`)
    return join(realPlace(dirname(place), path), basename(place))
  }
}

/** Where a path really leads. It is refused unless that, and the path itself, is in the task and out of git's folder. */
export function placeOf(root: string, path: string): string {
  const top = realpathSync.native(root)
  const named = resolve(root, path)
  if (!isWithin(root, named)) throw new MusterError('invalid', `${path} is outside the task.`)
  const real = realPlace(named, path)
  if (!isWithin(top, real)) throw new MusterError('invalid', `${path} is a link that leads out of the task.`)

  const gitFolder = gitFolderOf(top)
  const isGits =
    [pathFrom(root, named), pathFrom(top, real)].some((way) => way.split('/').some(isGitName)) ||
    (gitFolder !== undefined && isWithin(top, gitFolder) && isWithin(gitFolder, real))
  if (isGits)
    throw new MusterError('invalid', `${path} is one of git’s own files, which Muster leaves alone.`)
  return real
}

/** Nothing where `placeOf` refuses. */
export function findPlace(root: string, path: string): string | undefined {
  try {
    return placeOf(root, path)
  } catch {
    return undefined
  }
}
