import { BrowserWindow, Menu, clipboard } from 'electron'
import type { ContextMenuParams, MenuItemConstructorOptions as Item, WebContents } from 'electron'

export function showContextMenu(page: WebContents, { x, y, linkURL, editFlags }: ContextMenuParams): void {
  const items: Item[] = [
    { label: 'Cut', enabled: editFlags.canCut, click: () => page.cut() },
    { label: 'Copy', enabled: editFlags.canCopy, click: () => page.copy() },
    { label: 'Paste', enabled: editFlags.canPaste, click: () => page.paste() },
    ...(linkURL ? [{ label: 'Copy Link', click: () => void clipboard.writeText(linkURL) }] : []),
    { type: 'separator' },
    { label: 'Reload', click: () => page.reload() },
    { label: 'Inspect', click: () => page.inspectElement(x, y) },
  ]
  const window = BrowserWindow.fromWebContents(page.hostWebContents ?? page) ?? undefined
  Menu.buildFromTemplate(items).popup({ window })
}
