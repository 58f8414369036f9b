import type { CommandId } from './commands'

/** Asks for a port to the engine, and names the message that brings it. */
export const PORT_CHANNEL = 'muster:port'
export const CALL_CHANNEL = 'muster:call'
export const COMMAND_CHANNEL = 'muster:command'
export const SHOW_SESSION_CHANNEL = 'muster:show-session'

/** The few things that a page cannot do and that are not the engine's business. */
export interface DesktopCalls {
  chooseFolder(): Promise<string | undefined>
  openLink(url: string): Promise<void>
  showInFolder(path: string): Promise<void>
  readClipboard(): Promise<string>
  writeClipboard(text: string): Promise<void>
}

export interface DesktopBridge extends DesktopCalls {
  platform: string
  requestPort(): void
  onCommand(listener: (command: CommandId) => void): void
  onShowSession(listener: (id: string) => void): void
  pathOfFile(file: object): string
}

/** Only these kinds of link ever leave the app. */
export const isOpenableLink = (url: string): boolean =>
  url.length <= 8192 && /^(https?:\/\/|mailto:)\S+$/i.test(url)
