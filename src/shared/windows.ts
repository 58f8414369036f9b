// What the pages and the main process agree on about windows.

/** Its page has no id in its address, and its stored keys have none either. */
export const FIRST_WINDOW = 'first'
export const MOST_WINDOWS = 12
export const WORKSPACE_KEY = 'window.workspace'
export const TITLE_BAR_HEIGHT = 44

/** Where one window keeps what each has of its own. */
export const ownKey = (key: string, windowId: string): string =>
  windowId === FIRST_WINDOW ? key : `${key} ${windowId}`

/** What a window shows, by which links find it. Places are the ids of tasks and sessions, and `viewPlace`s. */
export interface Showing {
  title: string
  /** What it is about. */
  places: string[]
  /** What it has besides, in a split or a grid. */
  beside: string[]
  /** It has its sidebar, and so is not set aside for one thing. */
  isGeneral: boolean
}

export const viewPlace = (view: string): string => `view ${view}`

export interface Opening {
  /** What the new window starts with under `WORKSPACE_KEY`. */
  workspace: string
  /** A window that is set aside for this place already is shown instead. */
  place?: string
}

/** What the main process tells each page about its window. */
export interface Frame {
  /** Of Muster's windows, it is the one that was used last. */
  isFront: boolean
  /** It has the keyboard, even if that is in a preview's page. A browser's tab is never told so. */
  isFocused: boolean
  /** The same, for any one of Muster's windows. */
  isAnyFocused: boolean
  isQuitWaiting: boolean
  /** Windows that the user has closed, and whose stored state this one is to take over. */
  closed: string[]
}

export const QUIT_IS_WAITING = 'Quitting when all are at rest'
export const CALL_OFF_QUIT = 'Call Off Quit'

/** The entries of the application menu that only the main process can carry out, with their keys outside macOS. */
export const FRAME_ACTIONS = {
  quit: { label: 'Quit', keys: 'Ctrl+Shift+Q' },
  fullScreen: { label: 'Toggle Full Screen', keys: 'F11' },
  // Its usual keys open the inbox.
  devTools: { label: 'Toggle Developer Tools', keys: 'Ctrl+Shift+F12' },
  callOffQuit: { label: CALL_OFF_QUIT, keys: undefined },
}
export type FrameAction = keyof typeof FRAME_ACTIONS
