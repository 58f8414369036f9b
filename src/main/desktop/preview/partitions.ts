// Each task's pages have a session of their own, which knows neither Muster's scheme nor its preload.
import { readdir, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { app, session, webContents } from 'electron'
import type { Session } from 'electron'
import { BLANK_PAGE, partitionOf } from '@shared/preview'
import { Guest } from './guest'

/** Electron names a partition's folder after it. */
const FOLDER = /^preview-([a-z\d-]{1,64})$/

const opened = new Map<string, Session>()

const partitionsFolder = (): string => join(app.getPath('sessionData'), 'Partitions')

function guard(own: Session): void {
  own.setPermissionRequestHandler((_page, _permission, answer) => answer(false))
  own.setPermissionCheckHandler(() => false)
  own.setDevicePermissionHandler(() => false)
  // Its dictionaries would be downloaded.
  own.setSpellCheckerEnabled(false)
  own.protocol.handle('file', () => Response.error())
  own.on('will-download', (event, item, page) => {
    Guest.of(page?.id)?.refuse('download', item.getURL())
    event.preventDefault()
  })
  // The console shows these too, but does not report them.
  own.webRequest.onCompleted(({ webContentsId, resourceType, statusCode, method, url }) => {
    if (statusCode >= 400 && resourceType !== 'mainFrame')
      Guest.of(webContentsId)?.noteFailedRequest(method, url, String(statusCode))
  })
  own.webRequest.onErrorOccurred(({ webContentsId, resourceType, error, method, url }) => {
    if (!/ERR_(ABORTED|CACHE_MISS)/.test(error) && resourceType !== 'mainFrame')
      Guest.of(webContentsId)?.noteFailedRequest(method, url, error)
  })
}

/** Guards a partition before its first page exists. Says whether it is a task's. */
export function openPartition(partition: string): boolean {
  const taskId = FOLDER.exec(partition.replace('persist:', ''))?.[1]
  if (!taskId || partition !== partitionOf(taskId)) return false
  if (opened.has(taskId)) return true
  const own = session.fromPartition(partition)
  guard(own)
  opened.set(taskId, own)
  return true
}

export async function storedTasks(): Promise<string[]> {
  const names = await readdir(partitionsFolder()).catch(() => [])
  return names.flatMap((name) => FOLDER.exec(name)?.[1] ?? [])
}

/** Chromium holds the files of a session until the app ends. Those are emptied now, and removed at the next start. */
export async function forgetTask(taskId: string): Promise<void> {
  const own = opened.get(taskId)
  const name = `preview-${taskId}`
  if (!own)
    return FOLDER.test(name)
      ? rm(join(partitionsFolder(), name), { recursive: true, force: true })
      : undefined
  // A page that is still open could store more.
  const pages = webContents.getAllWebContents().filter((page) => page.session === own && Guest.of(page.id))
  await Promise.allSettled(pages.map((page) => page.loadURL(BLANK_PAGE)))
  await own.clearData()
}
