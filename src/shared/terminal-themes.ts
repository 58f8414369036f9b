import type { TerminalTheme } from './contract'

/** Panes draw with these, and mirrors answer colour queries from them. */
export const TERMINAL_THEMES: Record<'light' | 'dark', TerminalTheme> = {
  dark: {
    foreground: '#dcdee4',
    background: '#111216',
    cursor: '#a9afff',
    ansi: [
      ...['#2a2c34', '#f2777f', '#7ccb8f', '#e5bf6b', '#7aa7f7', '#c795f0', '#66c7d4', '#c6c9d2'],
      ...['#787d8c', '#ff969c', '#9adfaa', '#f5d58d', '#9dbfff', '#dab3fa', '#8adbe6', '#f4f5f8'],
    ],
  },
  light: {
    foreground: '#24262e',
    background: '#ffffff',
    cursor: '#4f55d6',
    ansi: [
      ...['#24262e', '#c42f3c', '#1b7a3d', '#8d6300', '#2259cc', '#8a3fc0', '#0f7585', '#b9bcc6'],
      ...['#696e7c', '#dc414e', '#238c49', '#a37400', '#366fe6', '#9f55d6', '#14899b', '#eceef2'],
    ],
  },
}
