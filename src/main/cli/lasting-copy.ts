import { hash } from 'node:crypto'
import { constants, existsSync, statSync } from 'node:fs'
import { cp, mkdir, mkdtemp, readdir, rename, rm } from 'node:fs/promises'
import { join, posix, win32 } from 'node:path'
import { version } from '../../../package.json'
import { copyEngine } from '../api/engine/engine-files'
import { ownCopy } from './own-copy'
import type { OwnCopy } from './own-copy'

/** A copy this young may be about to start, or still being made. */
const YOUNG_MS = 10 * 60_000
const copiesIn = (home: string): string => join(home, 'runtimes')

export interface CopyPlan {
  /** A whole installation to copy. Without it only the engine's files are, and `executable` is not among them. */
  installation?: string
  /** These are relative to the copy. */
  root: string
  executable?: string
  renamed?: string
}

export function planCopy(
  { root, isPackaged }: OwnCopy,
  executable: string,
  platform: NodeJS.Platform,
): CopyPlan {
  if (!isPackaged) return { root: '' }
  const path = platform === 'win32' ? win32 : posix
  // On macOS the bundle is kept whole and under its name, so that its signature holds.
  const installation = platform === 'darwin' ? path.resolve(executable, '../../..') : path.dirname(executable)
  const inCopy = (file: string): string =>
    path.join(path.basename(installation), path.relative(installation, file))
  return {
    installation,
    root: inCopy(root),
    executable: inCopy(executable),
    // The Windows installer ends every process of the app's name.
    renamed: platform === 'win32' ? inCopy(path.join(installation, 'muster-engine.exe')) : undefined,
  }
}

/**
 * A copy of this Muster in the data folder, for a background engine to run from. An update replaces the
 * installation's files, and an AppImage's vanish with the app.
 */
export async function lastingCopy(
  home: string,
  node: string,
): Promise<{ executable: string; script: string }> {
  const own = ownCopy()
  const plan = planCopy(own, node, process.platform)
  // The bundler names chunks by their content.
  const names = await readdir(join(own.root, 'out'), { recursive: true })
  const build = hash(
    'sha256',
    [own.isPackaged, statSync(join(own.root, 'out/main/cli.js')).size, ...names.sort()].join(),
  )
  const folder = join(copiesIn(home), `${version}-${build.slice(0, 12)}`)

  if (!existsSync(folder)) {
    await mkdir(copiesIn(home), { recursive: true, mode: 0o700 })
    const partial = await mkdtemp(`${folder}.partial-`)
    try {
      const options = { recursive: true, verbatimSymlinks: true, mode: constants.COPYFILE_FICLONE }
      if (plan.installation)
        await cp(plan.installation, join(partial, win32.basename(plan.installation)), options)
      else await copyEngine(own.root, partial)
      if (plan.executable && plan.renamed)
        await rename(join(partial, plan.executable), join(partial, plan.renamed))
      // Another start may have got there first.
      await rename(partial, folder).catch((error: Error) => existsSync(folder) || Promise.reject(error))
    } finally {
      await rm(partial, { recursive: true, force: true })
    }
  }
  const executable = plan.renamed ?? plan.executable
  return {
    executable: executable ? join(folder, executable) : node,
    script: join(folder, plan.root, 'out/main/cli.js'),
  }
}

/** The caller is the data folder's only engine, so no other copy is in use. */
export async function pruneCopies(home: string): Promise<void> {
  for (const name of await readdir(copiesIn(home)).catch(() => [])) {
    const folder = join(copiesIn(home), name)
    if (!ownCopy().root.includes(name) && statSync(folder).mtimeMs < Date.now() - YOUNG_MS)
      await rm(folder, { recursive: true, force: true })
  }
}
