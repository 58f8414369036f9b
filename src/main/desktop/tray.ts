import { Menu, Tray, nativeImage } from 'electron'
import type { NativeImage } from 'electron'
import type { Quitting } from './quitting'
import type { Roster } from './roster'
import { PICTURE_SIZE, trayPicture } from './tray-picture'
import { traySummary, trayTemplate } from './tray-template'
import type { Mood, TrayActions } from './tray-template'

const GATHER_MS = 200

function imageOf(mood: Mood): NativeImage {
  const isMac = process.platform === 'darwin'
  const image = nativeImage.createFromBitmap(trayPicture(mood, isMac), {
    width: PICTURE_SIZE,
    height: PICTURE_SIZE,
    scaleFactor: isMac ? 2 : 1,
  })
  image.setTemplateImage(isMac)
  return image
}

/** The icon in the tray or the menu bar. It does work only after an event. */
export class TrayIcon {
  private tray: Tray | undefined
  private shortcut: string | undefined
  private drawn: { mood?: Mood; menu?: string } = {}
  private gathering: NodeJS.Timeout | undefined

  constructor(
    private readonly roster: Roster,
    private readonly quitting: Quitting,
    private readonly actions: TrayActions,
  ) {
    roster.changed.on(() => {
      if (this.tray) this.gathering ??= setTimeout(() => this.draw(), GATHER_MS)
    })
    quitting.waitingChanged.on(() => this.draw())
  }

  get isShown(): boolean {
    return this.tray !== undefined
  }

  show(shortcut = this.shortcut): void {
    this.shortcut = shortcut
    if (!this.tray) {
      this.tray = new Tray(imageOf('quiet'))
      this.drawn = { mood: 'quiet' }
      // On macOS a click opens the menu.
      if (process.platform !== 'darwin') this.tray.on('click', this.actions.open)
    }
    this.draw()
  }

  remove(): void {
    this.tray?.destroy()
    this.tray = undefined
  }

  private draw(): void {
    clearTimeout(this.gathering)
    this.gathering = undefined
    if (!this.tray) return
    const { requests, needingYou } = this.roster
    const backlogs = this.roster.backlogs()
    const shown = {
      entries: backlogs.flatMap(({ entries }) => entries),
      backlogs,
      needingYou,
      requests,
      isQuitWaiting: this.quitting.isWaiting,
      shortcut: this.shortcut || undefined,
    }
    const template = trayTemplate(shown, this.actions)
    const menu = JSON.stringify(template)
    // Replacing a menu closes it on some panels, and most events change nothing in it.
    if (menu === this.drawn.menu) return
    const { mood, text } = traySummary(shown)
    if (mood !== this.drawn.mood) this.tray.setImage(imageOf(mood))
    this.tray.setToolTip(`Muster: ${text}`)
    this.tray.setContextMenu(Menu.buildFromTemplate(template))
    this.drawn = { mood, menu }
  }
}
