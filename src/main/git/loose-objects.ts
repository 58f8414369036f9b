import { existsSync, readdirSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { MiB } from '@shared/limits'
import type { Git } from './git'

/** Less is left to `git gc`, since proving an object unused takes a walk of the whole repository. */
const WORTH_FREEING_BYTES = MiB
/** File times lag behind the clock. */
const CLOCK_MARGIN_MS = 20

const fileOf = (commonDir: string, object: string): string =>
  join(commonDir, 'objects', object.slice(0, 2), object.slice(2))

/** The loose objects that these commits add to their parents, if they weigh enough to be worth freeing. */
export async function weightAddedBy(git: Git, commonDir: string, commits: string[]): Promise<string[]> {
  const input = commits.map((commit) => `${commit}^!\n`).join('')
  const args = ['rev-list', '--objects', '--no-object-names', '--ignore-missing', '--stdin']
  const sizes = (await git(commonDir, args, { input })).text
    .split('\n')
    .filter(Boolean)
    .map((object) => ({ object, size: statSync(fileOf(commonDir, object), { throwIfNoEntry: false })?.size }))
    .filter(({ size }) => size !== undefined)
  const total = sizes.reduce((sum, { size = 0 }) => sum + size, 0)
  return total < WORTH_FREEING_BYTES ? [] : sizes.map(({ object }) => object)
}

function isBeingStaged(commonDir: string): boolean {
  const records = join(commonDir, 'worktrees')
  const others = existsSync(records) ? readdirSync(records, { withFileTypes: true }) : []
  return [
    commonDir,
    ...others.filter((one) => one.isDirectory()).map(({ name }) => join(records, name)),
  ].some((folder) => readdirSync(folder).some((name) => /index.*\.lock$/.test(name)))
}

/**
 * Deletes those of `objects` that `git prune` would, and no others. A git that is staging files may have counted
 * on one that nothing names yet, so then all stay. One that starts later renews the file's time, which spares it.
 * `ownWrites` settles when Muster's own, whose indexes lie elsewhere, have ended.
 */
export async function freeIfUnused(
  git: Git,
  commonDir: string,
  objects: string[],
  ownWrites: Promise<unknown>,
): Promise<void> {
  const startedAt = Date.now() - CLOCK_MARGIN_MS
  if (isBeingStaged(commonDir)) return
  await ownWrites
  const { text } = await git(commonDir, ['prune', '--dry-run', '--no-progress', '--expire=now'])
  const unused = new Set(text.split('\n').map((line) => line.split(' ')[0]))
  for (const file of objects.filter((object) => unused.has(object)).map((one) => fileOf(commonDir, one)))
    if ((statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Infinity) < startedAt)
      rmSync(file, { force: true })
}
