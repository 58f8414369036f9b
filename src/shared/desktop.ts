import type { CommandId } from './commands'
import type { Frame, FrameAction, Opening, Showing } from './windows'

/** Asks for a port to the engine, and names the message that brings it. */
export const PORT_CHANNEL = 'muster:port'
export const CALL_CHANNEL = 'muster:call'
export const COMMAND_CHANNEL = 'muster:command'
export const LINK_CHANNEL = 'muster:link'
export const INBOX_CHANNEL = 'muster:inbox'
export const FRAME_CHANNEL = 'muster:frame'
export const WARNING_CHANNEL = 'muster:warning'

export const APP_ID = 'io.github.muster.app'

/** Why a setting does not have its effect on this desktop. */
export type DesktopProblems = Partial<
  Record<'tray' | 'quickLaunchShortcut' | 'startAtLogin' | 'keepRunning' | 'notifications', string>
>

export type TypedKey = { text: string } | 'erase' | 'paste' | 'send'

/** The calls that concern the app as a whole, whichever page makes them. */
export interface AppCalls {
  desktopProblems(): Promise<DesktopProblems>
  showQuickLaunch(): Promise<void>
  hideQuickLaunch(): Promise<void>
  /** What was typed while Quick launch loaded. Once there is nothing, keys go straight to its page. */
  takeTypedAhead(): Promise<TypedKey[]>
  showMainWindow(): Promise<void>
  /** These two resolve to a sentence for the user. */
  installCli(): Promise<string>
  checkForUpdates(): Promise<string>
}

/** The calls that concern the window of the page that makes them. */
export interface WindowCalls {
  readFrame(): Promise<Frame>
  openWindow(opening: Opening): Promise<void>
  describeWindow(showing: Showing): Promise<void>
  /** Nothing is stored for this closed window any more. */
  forgetWindow(id: string): Promise<void>
  showNextWindow(): Promise<void>
  closeWindow(): Promise<void>
  runFrameAction(action: FrameAction): Promise<void>
}

/** The few things that a page cannot do and that are not the engine's business. */
export interface DesktopCalls extends AppCalls, WindowCalls {
  chooseFolder(): Promise<string | undefined>
  /** Asks where to save a Markdown file, and offers this name. */
  chooseMarkdownFile(name: string): Promise<string | undefined>
  openLink(url: string): Promise<void>
  showInFolder(path: string): Promise<void>
  readClipboard(): Promise<string>
  writeClipboard(text: string): Promise<void>
}

export interface DesktopBridge extends DesktopCalls {
  platform: string
  /** The port comes as a message of the window. It replaces an earlier one of the same key. */
  requestPort(key: string): void
  onCommand(listener: (command: CommandId) => void): void
  onLink(listener: (link: string) => void): void
  /** The id is empty when no request in particular is wanted. */
  onInbox(listener: (requestId: string) => void): void
  onWarning(listener: (text: string) => void): void
  onFrame(listener: (frame: Frame) => void): void
  pathOfFile(file: object): string
}

/** Only these kinds of link ever leave the app. */
export const isOpenableLink = (url: string): boolean =>
  url.length <= 8192 && /^(https?:\/\/|mailto:)\S+$/i.test(url)
