import { BrowserWindow, Notification, app, nativeImage } from 'electron'
import { oneLine } from '@shared/text'
import { Announcements } from './announcements'
import type { Roster } from './roster'
import type { Announcement } from './unattended'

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
    window.setOverlayIcon(count > 0 ? badgeDot() : null, `${count} need${count === 1 ? 's' : ''} you`)
}

const REFUSED =
  process.platform === 'darwin'
    ? 'macOS refused a notification. It shows them only for a signed app that is allowed in System Settings, Notifications.'
    : 'The system refused a notification.'

const refusal = (reason: string): string => (reason ? `${REFUSED} It said: ${reason}` : REFUSED)

interface Services {
  isOn: () => boolean
  openLink: (link: string) => void
  setProblem: (problem: string | undefined) => void
}

/** Tells the user when a task out of view needs them or comes to rest, and shows the one count on the app's icon. */
export function notifyOfStages(roster: Roster, { isOn, openLink, setProblem }: Services): void {
  const announcements = new Announcements()
  let badge = 0
  // Held, because a notification that is collected no longer reports its click.
  const shown = new Set<Notification>()
  let gathering: NodeJS.Timeout | undefined
  let problem: string | undefined

  function announce(): void {
    gathering = undefined
    const news = announcements.take(roster.backlogs())
    if (isOn() && Notification.isSupported()) news.forEach(show)
  }

  function gatherIf(mayHaveNews: boolean): void {
    if (mayHaveNews) gathering ??= setTimeout(announce, GATHER_MS)
  }

  function show(news: Announcement): void {
    const notification = new Notification({ title: news.title, body: asPlainText(news.body) })
    notification.on('click', () => openLink(news.link))
    notification.on('failed', (_, reason) => {
      problem = refusal(oneLine(reason, 200))
      if (BrowserWindow.getFocusedWindow()) setProblem(problem)
    })
    notification.on('show', () => setProblem((problem = undefined)))
    shown.add(notification)
    for (const old of [...shown].slice(0, -MOST_HELD)) shown.delete(old)
    notification.show()
  }

  // A refusal tends to come while the user is elsewhere, and a toast would be gone by their return.
  app.on('browser-window-focus', () => setProblem(problem))
  // On Windows the dot belongs to a window, so one that is opened later needs its own.
  app.on('browser-window-created', (_, window) =>
    window.once('ready-to-show', () => badge > 0 && showBadge(badge)),
  )
  roster.changed.on(() => {
    const count = roster.needingYou
    if (count !== badge) showBadge(count)
    badge = count
  })
  roster.entryChanged.on(({ id, entry }) =>
    gatherIf(entry ? announcements.note(entry) : announcements.forget(id)),
  )
  roster.backlogChanged.on((backlog) => gatherIf(announcements.noteBacklog(backlog)))
}
