import type { WebglAddon } from '@xterm/addon-webgl'
import type { Terminal } from '@xterm/xterm'

/** Chromium allows 16 contexts and evicts the oldest, which would blank a pane. */
const MOST_CONTEXTS = 8
const LOAD_AFTER_MS = 300

let contexts = 0
let isAvailable = true
let Addon: typeof WebglAddon | undefined

/** Draws with WebGL while it can, and with the DOM otherwise. Returns the way back to the DOM. */
export function drawWithWebgl(terminal: Terminal, onSwitch: () => void): () => void {
  if (Addon) return start(terminal, Addon, onSwitch)
  // The window's first terminals do not wait for the addon, which is large and slow to start.
  let release: (() => void) | undefined
  async function load(): Promise<void> {
    Addon = (await import('@xterm/addon-webgl')).WebglAddon
    if (release) return
    release = start(terminal, Addon, onSwitch)
    onSwitch()
  }
  const timer = setTimeout(() => void load().catch(() => undefined), LOAD_AFTER_MS)
  return () => {
    clearTimeout(timer)
    ;(release ??= () => undefined)()
  }
}

function start(terminal: Terminal, Renderer: typeof WebglAddon, onFallback: () => void): () => void {
  if (!isAvailable || contexts >= MOST_CONTEXTS) return () => undefined
  const addon = new Renderer()
  try {
    terminal.loadAddon(addon)
  } catch {
    isAvailable = false
    addon.dispose()
    return () => undefined
  }
  contexts++
  const canvases = [...(terminal.element?.querySelectorAll('canvas') ?? [])]
  let isReleased = false

  function release(): void {
    if (isReleased) return
    isReleased = true
    contexts--
    addon.dispose()
    // Disposing leaves the context to the garbage collector, and until then it counts against the limit.
    for (const canvas of canvases)
      canvas.getContext('webgl2')?.getExtension('WEBGL_lose_context')?.loseContext()
  }

  // The addon's own event comes only after 3 s of a blank pane.
  for (const canvas of canvases) {
    canvas.addEventListener('webglcontextlost', () => {
      if (isReleased) return
      release()
      onFallback()
    })
  }
  return release
}
