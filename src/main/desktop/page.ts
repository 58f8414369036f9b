import { join } from 'node:path'
import { BrowserWindow, app, nativeTheme } from 'electron'
import type { BrowserWindowConstructorOptions } from 'electron'
import { TERMINAL_THEMES } from '@shared/terminal-themes'
import { ownCopy } from '../cli/own-copy'
import { iconIn } from './icon'
import { PAGES_ORIGIN } from './page-scheme'
import { hostPreviews } from './preview/host'

/** A window that shows one of the renderer's pages, sandboxed and unable to navigate. */
export function openPage(
  scripts: string,
  file: string,
  options: BrowserWindowConstructorOptions,
): BrowserWindow {
  const window = new BrowserWindow({
    ...options,
    // Elsewhere the executable carries the icon.
    ...(process.platform === 'linux' && { icon: iconIn(ownCopy().root, 128) }),
    backgroundColor: TERMINAL_THEMES[nativeTheme.shouldUseDarkColors ? 'dark' : 'light'].background,
    webPreferences: {
      preload: join(scripts, '..', 'preload', 'index.cjs'),
      sandbox: true,
      contextIsolation: true,
      webviewTag: true,
      spellcheck: false,
      v8CacheOptions: 'bypassHeatCheck',
    },
  })
  const page = window.webContents
  page.setWindowOpenHandler(() => ({ action: 'deny' }))
  page.on('will-navigate', (event) => event.url !== page.getURL() && event.preventDefault())
  page.session.setPermissionRequestHandler((_page, _permission, answer) => answer(false))
  hostPreviews(page)

  const developmentServer = !app.isPackaged && process.env.ELECTRON_RENDERER_URL
  void window.loadURL(`${developmentServer || PAGES_ORIGIN}/${file}`)
  return window
}
