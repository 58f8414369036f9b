import { hash } from 'node:crypto'
import { resolve } from 'node:path'
import { MusterError } from '@shared/errors'
import type { fileMethods } from '@shared/file-contract'
import { LIMITS } from '@shared/limits'
import type { Git } from '../../git/git'
import { isWithin } from '../../store/paths'
import type { TaskContext } from '../../tasks/context'
import type { Drafts } from '../../tasks/editing/drafts'
import { listFiles, readFolders } from '../../tasks/editing/listing'
import { locateFile } from '../../tasks/editing/locate'
import { readMarks } from '../../tasks/editing/marks'
import { groundOf } from '../../tasks/editing/places'
import type { Ground } from '../../tasks/editing/places'
import { readImage, readText } from '../../tasks/editing/reading'
import { saveFile } from '../../tasks/editing/saving'
import { searchFiles } from '../../tasks/editing/search'
import { gitOf } from '../../tasks/unread'
import { watchPaths } from '../../tasks/watching/path-watch'
import type { Connection } from '../rpc/connection'
import type { Handlers } from '../rpc/rpc'

/** A pointer that crosses a terminal asks about each line. */
const LISTING_FRESH_MS = 5000

interface Needed {
  tasks: TaskContext
  drafts: Drafts
  recovered: Promise<void>
}

export function fileHandlers({
  tasks,
  drafts,
  recovered,
}: Needed): Pick<Handlers<Connection>, keyof typeof fileMethods> {
  const { store } = tasks
  const gitFor = (taskId: string): Git => gitOf(tasks.git, store.tasks.get(taskId))
  const ground = (taskId: string): Promise<Ground> => recovered.then(() => groundOf(store, taskId))
  const watchNames = new WeakMap<Connection, Set<string>>()

  const listings = new Map<string, Promise<string[]>>()
  function recentListing(taskId: string, where: Ground): Promise<string[]> {
    let listing = listings.get(taskId)
    if (!listing) {
      listings.set(taskId, (listing = listFiles(gitFor(taskId), where).then(({ paths }) => paths)))
      setTimeout(() => listings.delete(taskId), LISTING_FRESH_MS).unref()
    }
    return listing
  }

  /** A task's folder can move, or go for a while. */
  function placesIn(taskId: string, paths: string[]): (string | undefined)[] {
    try {
      const { root } = groundOf(store, taskId)
      return paths.map((path) => [resolve(root, path)].find((place) => isWithin(root, place)))
    } catch {
      return ['']
    }
  }

  return {
    'files.read': async ({ taskId, path }) => readText((await ground(taskId)).root, path),
    'files.image': async ({ taskId, path }) => readImage((await ground(taskId)).root, path),
    'files.write': (request) => recovered.then(() => saveFile(tasks, request)),
    'files.folders': async ({ taskId, paths }) => readFolders((await ground(taskId)).root, paths),
    async 'files.list'({ taskId, known }) {
      const { paths, isCut } = await listFiles(gitFor(taskId), await ground(taskId))
      const version = hash('sha256', paths.join('\0')).slice(0, 32)
      return version === known ? { version, isCut } : { paths, version, isCut }
    },
    async 'files.marks'({ taskId }) {
      const { root, isGit } = await ground(taskId)
      return isGit ? readMarks(gitFor(taskId), root, store.tasks.get(taskId)) : { marks: [] }
    },
    async 'files.locate'({ taskId, names }) {
      const where = await ground(taskId)
      const folder = store.tasks.get(taskId).path
      const listing = (): Promise<string[]> => recentListing(taskId, where)
      return { paths: await Promise.all(names.map((name) => locateFile(where.root, folder, name, listing))) }
    },
    async 'files.search'(request, connection) {
      const unwanted = new AbortController()
      if (request.name) connection.hold(`files.search ${request.name}`, () => unwanted.abort())
      const stopListening = connection.closed.on(() => unwanted.abort())
      try {
        return await searchFiles(
          gitFor(request.taskId),
          await ground(request.taskId),
          request,
          unwanted.signal,
        )
      } finally {
        stopListening()
      }
    },
    async 'files.watch'({ name, taskId, paths }, connection) {
      const names = watchNames.get(connection) ?? new Set()
      watchNames.set(connection, names)
      connection.hold(`files.watch ${name}`)
      if (paths.length === 0) return {}
      store.tasks.get(taskId)
      if (names.size >= LIMITS.fileWatches)
        throw new MusterError('busy', `A connection may have ${LIMITS.fileWatches} watches of files at most.`)

      const tell = (): void => connection.notify('files.changed', { name })
      const { started, stop } = watchPaths(() => placesIn(taskId, paths), tell)
      const stopListening = drafts.changed.on(
        (draft) => draft.taskId === taskId && paths.includes(draft.path) && draft.by !== connection && tell(),
      )
      names.add(name)
      connection.hold(`files.watch ${name}`, () => {
        names.delete(name)
        stop()
        stopListening()
      })
      await started
      return {}
    },

    'drafts.get': ({ taskId, path }) => ({ draft: drafts.get(taskId, path) }),
    'drafts.set'(request, connection) {
      drafts.set(request, connection)
      return {}
    },
  }
}
