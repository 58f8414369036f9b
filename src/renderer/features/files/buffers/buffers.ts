import { engineOf, useClients } from '@/engine/connection'
import { useEngine } from '@/engine/store'
import { panes } from '@/shell/layout/pane-controls'
import { randomId } from '@/ui/random-id'
import { fileId } from '../open'
import { FileBuffer } from './buffer'
import { saveEach } from './save-all'
import { noteWaiting, unsavedPathsOf, useUnsent } from './unsent'

/** Files that are out of sight keep their undo history and place, up to this many. */
const REMEMBERED = 20

const buffers = new Map<string, { taskId: string; buffer: FileBuffer }>()

function create(taskId: string, path: string): FileBuffer {
  const [key, unsent] =
    Object.entries(useUnsent.getState()).find(([, one]) => one.taskId === taskId && one.path === path) ?? []
  const own = randomId()
  const buffer = new FileBuffer(
    {
      taskId,
      path,
      engine: () => engineOf(useEngine.getState().tasks[taskId] ?? { host: '' }),
      noteUnsent: (entry) => noteWaiting(own, entry && { ...entry, taskId, path }),
    },
    unsent,
  )
  if (key) noteWaiting(key, undefined)
  return buffer
}

export function bufferOf(taskId: string, path: string): FileBuffer {
  const id = fileId(taskId, path)
  const entry = buffers.get(id) ?? { taskId, buffer: create(taskId, path) }
  buffers.delete(id)
  buffers.set(id, entry)
  for (const [other, { buffer }] of [...buffers].slice(0, -REMEMBERED))
    if (buffer.isKept && !panes.has(other)) buffers.delete(other)
  return entry.buffer
}

export const saveAll = (taskId: string, onSaved?: (path: string) => void): Promise<void> =>
  saveEach(unsavedPathsOf(useEngine.getState().tasks[taskId]), (path) => bufferOf(taskId, path), onSaved)

/** Sends on what an earlier run could not, and sees to it that this one leaves nothing behind. */
export function startBuffers(): void {
  for (const { taskId, path } of Object.values(useUnsent.getState())) void bufferOf(taskId, path).refresh()
  const flush = (): void => buffers.forEach(({ buffer }) => buffer.flush())
  useClients.subscribe(flush)
  for (const leaving of ['blur', 'pagehide']) window.addEventListener(leaving, flush)
}

export function pruneBuffers(exists: (id: string) => boolean): void {
  for (const [id, { taskId, buffer }] of buffers) {
    if (exists(taskId)) continue
    buffer.end()
    buffers.delete(id)
  }
}
