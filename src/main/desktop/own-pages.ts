import type { BrowserWindow, BrowserWindowConstructorOptions, IpcMainEvent, WebContents } from 'electron'
import { openPage } from './page'

const pages = new WeakSet<WebContents>()

export function openOwnPage(
  scripts: string,
  file: string,
  options: BrowserWindowConstructorOptions,
): BrowserWindow {
  const window = openPage(scripts, file, options)
  pages.add(window.webContents)
  return window
}

/** Other web content, such as a preview, also lives in this app, and must reach nothing of it. */
export const isOwnPage = ({ sender, senderFrame }: Pick<IpcMainEvent, 'sender' | 'senderFrame'>): boolean =>
  pages.has(sender) && senderFrame?.parent === null
