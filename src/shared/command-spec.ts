export const MENUS = ['File', 'Edit', 'View', 'Go', 'Task', 'Review', 'Preview', 'Session', 'Help'] as const

export interface CommandSpec {
  title: string
  menu?: (typeof MENUS)[number]
  /** The default, pressed with Cmd on macOS and with Ctrl+Shift elsewhere, so plain Ctrl keys always reach the terminal. */
  key?: string
  /** The whole default chord, on a system that keeps the usual one for itself. */
  instead?: Record<string, string>
  /** Starts a new group in its menu. */
  separated?: boolean
}

/** A browser keeps its own keys for windows and tabs, and never shows them to a page. */
export const inBrowser = (key: string): Pick<CommandSpec, 'key' | 'instead'> => ({
  key,
  instead: { browser: `Alt+Shift+${key}`, 'darwin-browser': `Ctrl+Meta+${key}` },
})
