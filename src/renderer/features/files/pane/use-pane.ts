import { useEffect, useEffectEvent, useLayoutEffect } from 'react'
import { panes } from '@/shell/layout/pane-controls'
import type { PaneControls } from '@/shell/layout/pane-controls'
import { isPanelFocused } from '@/shell/panels/store'
import { useOverlays } from '@/ui/overlays'
import { isTouch } from '@/ui/phone'
import { copySelection } from '@/ui/selection'
import { focusUnasked } from '@/ui/unasked-focus'
import { fileControls } from './controls'
import type { FileControls } from './controls'

interface Pane extends Partial<PaneControls> {
  focus(): void
  commands: FileControls
  /** The pane takes the keyboard again when this changes. */
  content: unknown
}

/** Lets the window's commands reach a file's pane, and gives that the keyboard when it is its turn. */
export function usePane(id: string, isFocused: boolean, { commands, content, ...own }: Pane): void {
  const focus = (): unknown => isTouch() || own.focus()
  useLayoutEffect(() => {
    panes.set(id, { copy: copySelection, paste: async () => undefined, find: () => undefined, ...own, focus })
    fileControls.set(id, commands)
    return () => {
      panes.delete(id)
      fileControls.delete(id)
    }
  })

  const hasDialog = useOverlays((state) => state.dialog !== undefined)
  const takeKeyboard = useEffectEvent(() => {
    const isHeld = document.activeElement?.closest('[data-file]')?.getAttribute('data-file') === id
    if (!isPanelFocused() && !(isHeld && document.activeElement?.matches('button, input'))) focus()
  })
  useEffect(() => {
    if (!isFocused || hasDialog) return undefined
    return focusUnasked(() => takeKeyboard())
  }, [isFocused, hasDialog, content])
}
