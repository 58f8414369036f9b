import { isOpenableLink } from '@shared/desktop'
import type { DesktopBridge } from '@shared/desktop'
import { followFrontTab, frameOfTab, openBrowserTab } from './browser-tabs'

const nothing = (): void => undefined
const needsApp = (): Promise<never> => Promise.reject(new Error('That works only in the Muster app.'))

/** The clipboard API exists only over https and on loopback. */
async function writeClipboard(text: string): Promise<void> {
  if (isSecureContext) return navigator.clipboard.writeText(text)
  function fill(event: ClipboardEvent): void {
    event.clipboardData?.setData('text/plain', text)
    event.preventDefault()
    event.stopPropagation()
  }
  window.addEventListener('copy', fill, { capture: true })
  const isCopied = document.execCommand('copy')
  window.removeEventListener('copy', fill, { capture: true })
  if (!isCopied) throw new Error('This browser did not allow copying.')
}

async function readClipboard(): Promise<string> {
  if (isSecureContext) return navigator.clipboard.readText()
  throw new Error('Without https, only the browser’s own Paste can read the clipboard.')
}

/** What a browser can do of the desktop's part. The page does not offer the rest there. */
export const browserBridge: DesktopBridge = {
  platform: /Mac|iPhone|iPad/.test(navigator.userAgent) ? 'darwin' : 'browser',
  writeClipboard,
  readClipboard,
  async openLink(url) {
    if (!isOpenableLink(url)) throw new Error('Only web and mail links open.')
    window.open(url, '_blank', 'noopener,noreferrer')
  },
  pathOfFile: () => '',
  desktopProblems: async () => ({}),
  readFrame: async () => frameOfTab(),
  onFrame: followFrontTab,
  openWindow: openBrowserTab,
  async describeWindow({ title }) {
    document.title = title ? `${title} – Muster` : 'Muster'
  },
  requestPort: nothing,
  onCommand: nothing,
  onLink: nothing,
  onInbox: nothing,
  onWarning: nothing,
  chooseFolder: needsApp,
  chooseMarkdownFile: needsApp,
  showInFolder: needsApp,
  showQuickLaunch: needsApp,
  hideQuickLaunch: needsApp,
  takeTypedAhead: needsApp,
  showMainWindow: needsApp,
  forgetWindow: needsApp,
  showNextWindow: needsApp,
  closeWindow: needsApp,
  runFrameAction: needsApp,
  installCli: needsApp,
  checkForUpdates: needsApp,
}
