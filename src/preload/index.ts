import { contextBridge, ipcRenderer, webUtils } from 'electron'
import type { CommandId } from '@shared/commands'
import { CALL_CHANNEL, COMMAND_CHANNEL, PORT_CHANNEL, SHOW_SESSION_CHANNEL } from '@shared/desktop'
import type { DesktopBridge, DesktopCalls } from '@shared/desktop'

function call<Name extends keyof DesktopCalls>(name: Name): DesktopCalls[Name] {
  return ((argument?: string) => ipcRenderer.invoke(CALL_CHANNEL, name, argument)) as DesktopCalls[Name]
}

// A port cannot cross the context bridge, but it can be posted to the page.
ipcRenderer.on(PORT_CHANNEL, ({ ports }) => window.postMessage(PORT_CHANNEL, '*', ports))

contextBridge.exposeInMainWorld('desktop', {
  platform: process.platform,
  requestPort: () => ipcRenderer.send(PORT_CHANNEL),
  onCommand: (listener) => void ipcRenderer.on(COMMAND_CHANNEL, (_, command: CommandId) => listener(command)),
  onShowSession: (listener) => void ipcRenderer.on(SHOW_SESSION_CHANNEL, (_, id: string) => listener(id)),
  pathOfFile: (file) => webUtils.getPathForFile(file as File),
  chooseFolder: call('chooseFolder'),
  openLink: call('openLink'),
  showInFolder: call('showInFolder'),
  readClipboard: call('readClipboard'),
  writeClipboard: call('writeClipboard'),
} satisfies DesktopBridge)
