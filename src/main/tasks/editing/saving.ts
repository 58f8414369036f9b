import { randomUUID } from 'node:crypto'
import { mkdirSync, readFileSync, statSync } from 'node:fs'
import type { Stats } from 'node:fs'
import { open, rm } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import type { Params, Result } from '@shared/contract'
import { MusterError } from '@shared/errors'
import { LIMITS } from '@shared/limits'
import { moveFile } from '../../store/files'
import { refuseIfUnusable } from '../checkout'
import type { TaskContext } from '../context'
import { PLAIN, decode, encode } from './encoding'
import { withLineEnds } from './line-ends'
import { failureTo, groundOf, placeOf } from './places'
import { notText, readBytes, tooLarge, versionOf } from './reading'

type Present = Awaited<ReturnType<typeof readBytes>>

const changed = (path: string, how = 'has changed since it was read'): MusterError =>
  new MusterError('conflict', `${path} ${how}, so it was not saved.`)

async function prepare(temporary: string, bytes: Uint8Array, like: Stats | undefined): Promise<void> {
  await using file = await open(temporary, 'wx', like && 0o600)
  await file.writeFile(bytes)
  if (like) {
    // Only root can give a file away.
    await file.chown(like.uid, like.gid).catch(() => undefined)
    await file.chmod(like.mode & 0o7777)
  }
  await file.sync()
}

/** An agent takes no turns, so nothing is awaited between this last look and the rename. */
function swapIn(root: string, path: string, temporary: string, present: Present): void {
  const place = placeOf(root, path)
  const stats = statSync(place, { throwIfNoEntry: false })
  const isSame = present
    ? stats?.mode === present.stats.mode &&
      stats.size === present.bytes.length &&
      readFileSync(place).equals(present.bytes) &&
      statSync(place).ctimeMs === stats.ctimeMs
    : !stats
  if (!isSame) throw changed(path)
  if (!present) mkdirSync(dirname(place), { recursive: true })
  moveFile(temporary, place)
}

async function readPresent(root: string, { path, version }: Params<'files.write'>): Promise<Present> {
  const present = await readBytes(placeOf(root, path), path, LIMITS.editedBytes)
  if (version === (present && versionOf(present.bytes))) return present
  throw changed(path, !present ? 'has been deleted' : version ? undefined : 'is there already')
}

/** Replaces a file in one step, in its task's turn, and only if it is still as it was read. */
export async function saveFile(
  { store, operations }: TaskContext,
  request: Params<'files.write'>,
): Promise<Result<'files.write'>> {
  const { taskId, path, text } = request
  refuseIfUnusable(store.tasks.get(taskId))

  return operations
    .run(taskId, {}, async ({ git }) => {
      const { root, isGit } = groundOf(store, taskId)
      const present = await readPresent(root, request)
      const before = present ? decode(present.bytes) : { ...PLAIN, text: '' }
      if (!before) throw notText(path)
      const bytes = encode(path, withLineEnds(before.text, text), before)
      if (bytes.length > LIMITS.editedBytes) throw tooLarge(path, bytes.length, LIMITS.editedBytes)

      const replaceFrom = async (temporary: string): Promise<void> => {
        await prepare(temporary, bytes, present?.stats)
        swapIn(root, path, temporary, present)
      }
      if (present?.bytes.equals(bytes)) return { version: versionOf(bytes) }
      const home = present ? dirname(placeOf(root, path)) : root
      // Git sees nothing of a stage, and the journal clears one that a kill has left. But a rename cannot leave its disk.
      if (isGit && statSync(home).dev === statSync(root).dev)
        await operations.change(git, root, (stage) => {
          stage.makeRoom()
          return replaceFrom(join(stage.incoming, 'saved'))
        })
      else {
        const temporary = join(home, `.muster-${randomUUID()}.tmp`)
        await replaceFrom(temporary).finally(() => rm(temporary, { force: true }))
      }
      return { version: versionOf(bytes) }
    })
    .catch((error: unknown) => {
      throw failureTo('save', path, error)
    })
}
