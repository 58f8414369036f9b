// Muster's own git holds the user's keys, so only its hooks go into the sandbox. They get copies of what they may change.
import { execFileSync, spawnSync } from 'node:child_process'
import { copyFileSync, existsSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { MiB } from '@shared/limits'
import { copyIndex } from '../../git/snapshot'
import type { Order } from './order'
import { UNPACK, offerIn, packIn, privateGitScript } from './private-git'
import type { GitPlaces } from './private-git'
import { readUntrusted } from './untrusted-file'

type RunInside = (order: Order, command: string[], input?: Buffer) => Promise<number>

const EDIT_THE_MESSAGE = ['prepare-commit-msg', 'commit-msg']
const EDIT_THE_INDEX = ['pre-commit', 'pre-merge-commit']

/** Git LFS uploads from this hook, which takes the user's keys. */
function uploadLargeFiles({ GIT, COMMON }: GitPlaces, args: string[], input: Buffer): number {
  if (!existsSync(join(COMMON, 'lfs', 'objects'))) return 0
  if (spawnSync(GIT, ['lfs', 'version']).status !== 0) return 0
  return spawnSync(GIT, ['lfs', 'pre-push', ...args], { input, stdio: ['pipe', 2, 2] }).status ?? 1
}

/** `places.OWN` is a folder to make the private repository in. */
export async function runHook(
  order: Order,
  places: GitPlaces,
  [name = '', ...args]: string[],
  runInside: RunInside,
): Promise<number> {
  const { GIT, ROOT, RECORD, HOOKS } = places
  const own = mkdtempSync(join(places.OWN, 'git-'))
  const index = resolve(process.env.GIT_INDEX_FILE ?? join(RECORD, 'index'))
  const message = EDIT_THE_MESSAGE.includes(name) ? resolve(args[0] ?? '') : undefined
  const ownMessage = join(own, 'COMMIT_EDITMSG')
  const refs = name === 'pre-push' ? readFileSync(0) : undefined
  copyIndex(index, join(own, 'index'))
  if (message) copyFileSync(message, ownMessage)

  const script = privateGitScript({ ...places, OWN: own }, 'as_hook')
  const code = await runInside(
    {
      ...order,
      walls: { ...order.walls, writable: [...order.walls.writable, own] },
      // That names the stand-ins for the hooks.
      env: { ...order.env, GIT_CONFIG_PARAMETERS: null, GIT_LFS_SKIP_PUSH: '1' },
    },
    ['/bin/sh', '-c', script, name, join(HOOKS, name), ...(message ? args.with(0, ownMessage) : args)],
    refs,
  )
  if (code !== 0) return code

  process.chdir(ROOT)
  if (message) writeFileSync(message, readUntrusted(ownMessage, MiB))
  const [tree] = EDIT_THE_INDEX.includes(name) ? offerIn(own) : []
  if (tree) {
    execFileSync(GIT, UNPACK, { input: packIn(own) })
    execFileSync(GIT, ['read-tree', '--reset', '--no-recurse-submodules', tree])
  }
  return refs ? uploadLargeFiles(places, args, refs) : 0
}
