import type { Screen, TerminalSize, TerminalTheme } from '@shared/contract'

/** What a terminal's output says about its program. */
export type Observation =
  | { type: 'status'; payload: string }
  | { type: 'title'; title: string }
  /** For each watched pattern, whether the screen matches it. */
  | { type: 'matches'; matches: boolean[] }
  /** Whether mouse or focus reports are on. */
  | { type: 'reporting'; isOn: boolean }

/** What decides whether text can be put into a program. */
export interface InputView {
  /** The screen, with dim text such as placeholders blanked out. */
  text: string
  takesPastes: boolean
  isFullScreen: boolean
}

export type MirrorCommand =
  | ({ type: 'create'; scrollback: number } & TerminalSize)
  | { type: 'write'; data: Uint8Array }
  | ({ type: 'resize' } & TerminalSize)
  | { type: 'watch'; patterns: RegExp[] }
  | { type: 'snapshot'; request: string; scrollback: number }
  | { type: 'read'; request: string; scrollback: number }
  | { type: 'inspect'; request: string }
  | { type: 'dispose' }

export type ToWorker = ({ id: number } & MirrorCommand) | { type: 'theme'; theme: TerminalTheme }

export type MirrorReport =
  | { type: 'observed'; observation: Observation }
  | { type: 'reply'; text: string }
  | { type: 'parsed'; bytes: number }
  | { type: 'answer'; request: string; value: Screen | InputView | string }
  | { type: 'failure'; request?: string; message: string }

export type FromWorker = { id: number } & MirrorReport
