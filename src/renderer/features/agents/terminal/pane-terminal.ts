import { FitAddon } from '@xterm/addon-fit'
import { SearchAddon } from '@xterm/addon-search'
import type { ITerminalOptions, Terminal } from '@xterm/xterm'
import type { EngineClient } from '@shared/client'
import type { TerminalSize } from '@shared/contract'
import { LIMITS } from '@shared/limits'
import { desktop } from '@/ui/desktop'
import { isFrontWindow, useFrame } from '@/ui/frame'
import { attach } from './attach'
import { createTerminal } from './create'
import { drawWithWebgl } from './webgl'

/** Each resize makes a program redraw, so a drag sends only where it pauses. */
const RESIZE_SETTLE_MS = 60

/** One xterm on screen. It asks for the size that it has room for, and shows the size that the engine sends. */
export class PaneTerminal {
  readonly xterm: Terminal
  readonly search = new SearchAddon()
  private readonly fit = new FitAddon()
  private readonly cleanUps: (() => void)[]
  private resizing: number | undefined
  private askedSize: string

  constructor(
    element: HTMLElement,
    private readonly client: EngineClient,
    private readonly id: string,
    options: ITerminalOptions,
    usesGpu: boolean,
  ) {
    this.xterm = createTerminal(options)
    this.xterm.loadAddon(this.fit)
    this.xterm.loadAddon(this.search)
    this.xterm.open(element)
    const releaseWebgl = usesGpu ? drawWithWebgl(this.xterm, () => this.refitSoon()) : () => undefined

    const observer = new ResizeObserver(() => this.refitSoon())
    observer.observe(element)
    this.askedSize = JSON.stringify([this.size(), isFrontWindow()])
    this.cleanUps = [
      attach(this.xterm, client, id, this.size()),
      () => observer.disconnect(),
      releaseWebgl,
      useFrame.subscribe(() => this.refitSoon()),
    ]
  }

  size(): TerminalSize | undefined {
    const room = this.fit.proposeDimensions()
    if (!room || !(room.cols >= 2 && room.rows >= 2)) return undefined
    return { cols: Math.min(room.cols, LIMITS.columns), rows: Math.min(room.rows, LIMITS.rows) }
  }

  restyle(options: ITerminalOptions): void {
    this.xterm.options = options
    this.refitSoon()
  }

  async copy(): Promise<void> {
    if (this.xterm.hasSelection()) await desktop.writeClipboard(this.xterm.getSelection())
  }

  /** Control characters in pasted text could end the paste and run the rest as keys. */
  paste(text: string): void {
    this.xterm.paste(text.replace(/[^\P{Cc}\t\r\n]/gu, ''))
    this.xterm.focus()
  }

  dispose(): void {
    clearTimeout(this.resizing)
    for (const cleanUp of this.cleanUps) cleanUp()
    this.xterm.dispose()
  }

  private refitSoon(): void {
    clearTimeout(this.resizing)
    this.resizing = window.setTimeout(() => {
      const size = this.size()
      const asked = JSON.stringify([size, isFrontWindow()])
      if (!size || asked === this.askedSize) return
      this.askedSize = asked
      // Of two windows that show it, the one in front decides.
      this.client.notify('terminal.resize', { id: this.id, ...size, yields: !isFrontWindow() })
    }, RESIZE_SETTLE_MS)
  }
}
