import { existsSync } from 'node:fs'
import { chmod, rm } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { MusterError } from '@shared/errors'
import { createBranch, deleteBranchAt, listBranches } from '../../../git/branches'
import { fitWorktree } from '../../../git/fit-worktree'
import type { Git } from '../../../git/git'
import { within } from '../../../git/raw-path'
import { resolveCommit } from '../../../git/rev-parse'
import { checkOutIndex, linkCheckout, linkWorktree, listWorktrees, makePrivate } from '../../../git/worktree'
import { readJson } from '../../../store/files'
import { clashes, firstFree, slugOf } from '../naming'
import { overlay } from './files'
import { archiveFolder, manifestSchema } from './layout'
import type { Manifest } from './layout'

export function readManifest(commonDir: string, taskId: string): Manifest {
  const folder = archiveFolder(commonDir, taskId)
  const manifest = manifestSchema.safeParse(readJson(join(folder, 'manifest.json'))).data
  if (!manifest)
    throw new MusterError('not_found', `The saved work of this task is missing or unreadable: ${folder}`)
  return manifest
}

/** Points a submodule and its repository at each other again, after either has moved. */
export async function relinkSubmodule(git: Git, checkout: string, gitFolder: string): Promise<void> {
  await linkCheckout(checkout, gitFolder)
  await git(join(gitFolder, '..'), ['config', '--file', join(gitFolder, 'config'), 'core.worktree', checkout])
}

/** Rebuilds a worktree at a path that is free. The archive stays as it is. */
export async function rebuildWorktree(
  git: Git,
  commonDir: string,
  taskId: string,
  worktree: string,
): Promise<void> {
  const manifest = readManifest(commonDir, taskId)
  const folder = archiveFolder(commonDir, taskId)
  const records = join(commonDir, 'worktrees')
  const record = join(
    records,
    firstFree(slugOf(basename(worktree)), (name) => existsSync(join(records, name))),
  )
  await linkWorktree(git, commonDir, worktree, record)
  makePrivate(worktree)
  await overlay(join(folder, 'record'), record)
  await fitWorktree(git, worktree)

  const allow = manifest.isIndexComplete ? [] : [1, 128]
  await checkOutIndex(git, record, worktree, allow)
  for (const { path, gitFolder } of manifest.submodules) {
    await relinkSubmodule(git, join(worktree, path), join(record, gitFolder))
    await checkOutIndex(git, join(record, gitFolder), join(worktree, path), allow)
  }
  // Before the overlay, which may put a link where one of these paths has a folder.
  for (const path of manifest.absent) await rm(within(worktree, path), { recursive: true, force: true })
  await overlay(join(folder, 'files'), worktree)
  for (const [path, mode] of manifest.folderModes.toReversed()) await chmod(within(worktree, path), mode)
}

export interface BranchPlan {
  /** A branch to make at the archived commit, because the task's own is gone, has moved or is in use. */
  make?: { branch: string; commit: string }
  /** The task's own branch, if it may be possible to move on to it afterwards. */
  rejoin?: string
  warning?: string
}

export async function planBranch(
  git: Git,
  commonDir: string,
  { branch, head }: Manifest,
): Promise<BranchPlan> {
  if (!branch || !head) return {}
  const { local } = await listBranches(git, commonDir)
  const tip = await resolveCommit(git, commonDir, `refs/heads/${branch}`)
  const elsewhere = (await listWorktrees(git, commonDir)).find((listed) => listed.branch === branch)
  if (tip === head && !elsewhere) return {}
  if (!clashes(branch, local)) return { make: { branch, commit: head } }

  const own = firstFree(`${tip ? branch : slugOf(branch)}-restored`, (name) => clashes(name, local))
  const hasOnlyAdvanced =
    tip && (await git(commonDir, ['merge-base', '--is-ancestor', head, tip], { allow: [1] })).code === 0
  const reason = elsewhere
    ? `is checked out in ${elsewhere.path}`
    : 'has changed since this task was archived'
  return {
    make: { branch: own, commit: head },
    rejoin: hasOnlyAdvanced && !elsewhere ? branch : undefined,
    warning: `${branch} ${reason}, so the task is now on ${own}.`,
  }
}

/** Returns the warning that still holds. */
export async function applyBranchPlan(
  usual: Git,
  worktree: string,
  { make, rejoin, warning }: BranchPlan,
): Promise<string | undefined> {
  // The hooks may be the task's own files, and at a new path nothing knows yet that those are sandboxed.
  const git: Git = (cwd, args, options) => usual(cwd, ['-c', 'core.hooksPath=/dev/null', ...args], options)
  if (make) {
    await createBranch(git, worktree, make.branch, make.commit)
    await git(worktree, ['symbolic-ref', 'HEAD', `refs/heads/${make.branch}`])
  }
  await git(worktree, ['update-index', '-q', '--unmerged', '--refresh'], { allow: [1, 128] })
  if (!make || !rejoin) return warning
  // Git refuses this if it would overwrite any of the restored work.
  const flags = ['--quiet', '--no-guess', '--no-overwrite-ignore', '--no-recurse-submodules']
  if (
    (
      await git(worktree, ['switch', ...flags, '--', rejoin], {
        allow: [1, 128],
      })
    ).code !== 0
  )
    return warning
  await deleteBranchAt(git, worktree, make.branch, make.commit)
  return undefined
}
