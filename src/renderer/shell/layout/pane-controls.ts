import type { TerminalSize } from '@shared/contract'

export interface PaneControls {
  focus(): void
  size?(): TerminalSize | undefined
  copy(): Promise<void>
  paste(): Promise<void>
  find(): void
}

/** The panes on screen, by the ids of their tabs. A hidden tab has none. */
export const panes = new Map<string, PaneControls>()

/** A pane that is not on screen yet takes the keyboard when it appears. */
export function focusPane(id: string | undefined): void {
  panes.get(id ?? '')?.focus()
}

/** A new program starts at the size that it will most likely be shown in. */
export function lastPaneSize(): TerminalSize | undefined {
  return [...panes.values()].map((pane) => pane.size?.()).findLast(Boolean)
}
