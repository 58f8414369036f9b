import { dirname, join } from 'node:path'
import { BrowserWindow, MessageChannelMain, app, clipboard, dialog, ipcMain, shell } from 'electron'
import type { WebContents } from 'electron'
import { CALL_CHANNEL, PORT_CHANNEL, isOpenableLink } from '@shared/desktop'
import type { AppCalls, DesktopCalls, WindowCalls } from '@shared/desktop'
import type { Connection } from '../api/rpc/connection'
import { servePort } from '../api/rpc/port-transport'
import type { EngineSource } from './engine-source'
import { fileNameFor } from './file-name'
import { isOwnPage } from './own-pages'

/** These check their own argument. Every other call takes a string. */
const TAKE_OBJECTS: string[] = ['openWindow', 'describeWindow'] satisfies (keyof DesktopCalls)[]

/** Left to itself, Electron opens each dialog in Downloads. Projects tend to lie side by side. */
let lastParent: string | undefined

function desktopCalls(page: WebContents, appCalls: AppCalls & WindowCalls): DesktopCalls {
  return {
    ...appCalls,
    async chooseFolder() {
      const window = BrowserWindow.fromWebContents(page)
      if (!window) return undefined
      const {
        filePaths: [folder],
      } = await dialog.showOpenDialog(window, {
        defaultPath: lastParent ?? app.getPath('home'),
        properties: ['openDirectory', 'createDirectory'],
      })
      if (folder) lastParent = dirname(folder)
      return folder
    },
    async chooseMarkdownFile(name) {
      const window = BrowserWindow.fromWebContents(page)
      if (!window) return undefined
      const { canceled, filePath } = await dialog.showSaveDialog(window, {
        defaultPath: join(app.getPath('downloads'), `${fileNameFor(name)}.md`),
        filters: [{ name: 'Markdown', extensions: ['md'] }],
        properties: ['createDirectory', 'showOverwriteConfirmation'],
      })
      return canceled ? undefined : filePath
    },
    async openLink(url) {
      if (isOpenableLink(url)) await shell.openExternal(url)
    },
    showInFolder: async (path) => shell.showItemInFolder(path),
    readClipboard: async () => clipboard.readText(),
    writeClipboard: async (text) => clipboard.writeText(text),
  }
}

/** Answers the preload script: a port to the engine, and the desktop calls. */
export function serveBridge(
  source: EngineSource,
  callsFor: (page: WebContents) => AppCalls & WindowCalls,
): void {
  const connections = new WeakMap<WebContents, Map<unknown, Connection>>()

  async function offerPort(page: WebContents, key: unknown): Promise<void> {
    const engine = await source.connector()
    const { port1, port2 } = new MessageChannelMain()
    const own = connections.get(page) ?? new Map<unknown, Connection>()
    // After a reload or a crash, the old page's viewers must not go on deciding terminal sizes.
    own.get(key)?.close()
    connections.set(page, own.set(key, servePort(engine, port1)))
    page.postMessage(PORT_CHANNEL, key, [port2])
  }
  ipcMain.on(PORT_CHANNEL, (event, key: unknown) => {
    // It fails only if the page has closed, or the app is about to.
    if (isOwnPage(event)) offerPort(event.sender, key).catch(() => undefined)
  })

  ipcMain.handle(CALL_CHANNEL, (event, name: unknown, argument: unknown = '') => {
    if (!isOwnPage(event)) throw new Error('Only Muster’s own pages can make desktop calls.')
    const calls = desktopCalls(event.sender, callsFor(event.sender))
    const isKnown = typeof name === 'string' && Object.hasOwn(calls, name)
    if (!isKnown || !(typeof argument === 'string' || TAKE_OBJECTS.includes(name)))
      throw new Error('That is not a desktop call.')
    return calls[name as keyof DesktopCalls](argument as never)
  })
}
