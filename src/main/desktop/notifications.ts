import { BrowserWindow, Notification, app, nativeImage } from 'electron'
import type { EngineClient } from '@shared/client'
import { allPages } from '@shared/client'
import { Announcements } from './announcements'

/** Long enough for a pane in view to be marked read, and for a burst to gather. */
const GATHER_MS = 800
const MOST_HELD = 50
const DOT_SIZE = 16

/** Linux notification servers read the body as markup. */
const asPlainText = (text: string): string =>
  process.platform === 'linux'
    ? text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')
    : text

/** An amber dot, as blue, green, red and alpha bytes. */
function badgeDot(): Electron.NativeImage {
  const middle = (DOT_SIZE - 1) / 2
  const pixels = Array.from({ length: DOT_SIZE ** 2 }, (_, at) =>
    Math.hypot((at % DOT_SIZE) - middle, Math.floor(at / DOT_SIZE) - middle) <= middle
      ? [0x54, 0xb3, 0xf0, 0xff]
      : [0, 0, 0, 0],
  )
  return nativeImage.createFromBitmap(Buffer.from(pixels.flat()), { width: DOT_SIZE, height: DOT_SIZE })
}

function showBadge(count: number): void {
  if (process.platform !== 'win32') return void app.setBadgeCount(count)
  for (const window of BrowserWindow.getAllWindows())
    window.setOverlayIcon(count > 0 ? badgeDot() : null, `${count} waiting`)
}

/** Tells the user when a session out of view needs them, finishes or fails, and counts those that wait on the app's icon. */
export function notifyOfSessions(client: EngineClient, showSession: (id: string) => void): void {
  const announcements = new Announcements()
  const waiting = new Set<string>()
  // Held, because a notification that is collected no longer reports its click.
  const shown = new Set<Notification>()
  let gathering: NodeJS.Timeout | undefined

  async function announce(): Promise<void> {
    const [{ settings }, pages] = await Promise.all([
      client.call('settings.get', {}),
      allPages((cursor) => client.call('tasks.list', { cursor })),
    ])
    const titles = new Map(pages.flatMap(({ tasks }) => tasks).map(({ id, title }) => [id, title]))
    const news = announcements.take(({ taskId = '', name }) => titles.get(taskId) ?? name)
    if (!news || !settings.notifications || !Notification.isSupported()) return
    const notification = new Notification({ title: news.title, body: asPlainText(news.body) })
    notification.on('click', () => showSession(news.sessionId))
    shown.add(notification)
    for (const old of [...shown].slice(0, -MOST_HELD)) shown.delete(old)
    notification.show()
  }

  client.on('event', (event) => {
    if (event.type !== 'session.updated' && event.type !== 'session.removed') return
    const before = waiting.size
    const session = event.type === 'session.updated' ? event.session : undefined
    if (session?.state === 'waiting') waiting.add(event.sessionId)
    else waiting.delete(event.sessionId)
    if (waiting.size !== before) showBadge(waiting.size)

    if (!session) return announcements.forget(event.sessionId)
    if (!announcements.note(session)) return
    gathering ??= setTimeout(() => {
      gathering = undefined
      // It fails only while Muster is quitting.
      announce().catch(() => undefined)
    }, GATHER_MS)
  })
}
