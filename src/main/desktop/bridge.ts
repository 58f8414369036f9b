import { dirname, join } from 'node:path'
import { BrowserWindow, MessageChannelMain, app, clipboard, dialog, ipcMain, shell } from 'electron'
import type { WebContents } from 'electron'
import { CALL_CHANNEL, PORT_CHANNEL, isOpenableLink } from '@shared/desktop'
import type { AppCalls, DesktopCalls } from '@shared/desktop'
import type { Connection } from '../api/rpc/connection'
import { servePort } from '../api/rpc/port-transport'
import type { EngineSource } from './engine-source'
import { fileNameFor } from './file-name'

/** Left to itself, Electron opens each dialog in Downloads. Projects tend to lie side by side. */
let lastParent: string | undefined

function desktopCalls(page: WebContents, appCalls: AppCalls): DesktopCalls {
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
export function serveBridge(source: EngineSource, appCalls: AppCalls): void {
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
  // It fails only if the page has closed, or the app is about to.
  ipcMain.on(PORT_CHANNEL, ({ sender }, key: unknown) => void offerPort(sender, key).catch(() => undefined))

  ipcMain.handle(CALL_CHANNEL, ({ sender }, name: unknown, argument: unknown = '') => {
    const calls = desktopCalls(sender, appCalls)
    if (typeof name !== 'string' || !Object.hasOwn(calls, name) || typeof argument !== 'string') {
      throw new Error('That is not a desktop call.')
    }
    return calls[name as keyof DesktopCalls](argument)
  })
}
