import { contextBridge, ipcRenderer, webUtils } from 'electron'
import type { CommandId } from '@shared/commands'
import {
  CALL_CHANNEL,
  COMMAND_CHANNEL,
  FRAME_CHANNEL,
  INBOX_CHANNEL,
  LINK_CHANNEL,
  PORT_CHANNEL,
  WARNING_CHANNEL,
} from '@shared/desktop'
import type { DesktopBridge, DesktopCalls } from '@shared/desktop'
import type { Frame } from '@shared/windows'
import { exposePreview } from './preview'

/** Electron puts the channel and the error's class before the sentence that is meant for the user. */
function rethrowPlainly({ message }: Error): never {
  throw new Error(message.replace(/^Error invoking remote method '[^']*': (\w*Error: )?/, ''))
}

function call<Name extends keyof DesktopCalls>(name: Name): DesktopCalls[Name] {
  return ((argument?: unknown) =>
    ipcRenderer.invoke(CALL_CHANNEL, name, argument).catch(rethrowPlainly)) as DesktopCalls[Name]
}

// A port cannot cross the context bridge, but it can be posted to the page.
ipcRenderer.on(PORT_CHANNEL, ({ ports }, key: string) =>
  window.postMessage(`${PORT_CHANNEL} ${key}`, '*', ports),
)

contextBridge.exposeInMainWorld('desktop', {
  platform: process.platform,
  requestPort: (key) => ipcRenderer.send(PORT_CHANNEL, key),
  onCommand: (listener) => void ipcRenderer.on(COMMAND_CHANNEL, (_, command: CommandId) => listener(command)),
  onLink: (listener) => void ipcRenderer.on(LINK_CHANNEL, (_, link: string) => listener(link)),
  onInbox: (listener) => void ipcRenderer.on(INBOX_CHANNEL, (_, id: string) => listener(id)),
  onWarning: (listener) => void ipcRenderer.on(WARNING_CHANNEL, (_, text: string) => listener(text)),
  onFrame: (listener) => void ipcRenderer.on(FRAME_CHANNEL, (_, frame: Frame) => listener(frame)),
  pathOfFile: (file) => webUtils.getPathForFile(file as File),
  chooseFolder: call('chooseFolder'),
  chooseMarkdownFile: call('chooseMarkdownFile'),
  openLink: call('openLink'),
  showInFolder: call('showInFolder'),
  readClipboard: call('readClipboard'),
  writeClipboard: call('writeClipboard'),
  desktopProblems: call('desktopProblems'),
  showQuickLaunch: call('showQuickLaunch'),
  hideQuickLaunch: call('hideQuickLaunch'),
  takeTypedAhead: call('takeTypedAhead'),
  showMainWindow: call('showMainWindow'),
  installCli: call('installCli'),
  checkForUpdates: call('checkForUpdates'),
  readFrame: call('readFrame'),
  openWindow: call('openWindow'),
  describeWindow: call('describeWindow'),
  forgetWindow: call('forgetWindow'),
  showNextWindow: call('showNextWindow'),
  closeWindow: call('closeWindow'),
  runFrameAction: call('runFrameAction'),
} satisfies DesktopBridge)
exposePreview()
