// A preview's page takes the keyboard from the document, but not from the window.
import type { Unsubscribe } from '@shared/emitter'
import { isBrowser } from './desktop'
import { useFrame } from './frame'

const isInPreview = (): boolean => document.activeElement?.localName === 'webview'
const isFrameFocused = (): boolean => useFrame.getState().isFocused

const AWAY_AFTER_MS = 2 * 60_000

/** Returns whether the user is in any of Muster's windows. One who walks away leaves a window focused, so it takes input too. */
export function watchPresence(): () => boolean {
  let lastInput = Date.now()
  for (const type of ['keydown', 'pointermove', 'pointerdown', 'wheel'])
    window.addEventListener(type, () => (lastInput = Date.now()), { capture: true, passive: true })
  return () =>
    Date.now() - lastInput < AWAY_AFTER_MS &&
    (isBrowser ? document.hasFocus() : useFrame.getState().isAnyFocused)
}

/** Hears the user come to this window from another, and not from a preview in it. */
export function onWindowFocus(listener: () => void): Unsubscribe {
  const stopped = new AbortController()
  const { signal } = stopped
  let wasInPreview = isInPreview()
  // Where the keyboard has gone is known only afterwards.
  window.addEventListener('blur', () => setTimeout(() => (wasInPreview = isInPreview())), { signal })
  window.addEventListener(
    'focus',
    () => {
      if (!(wasInPreview && isFrameFocused())) listener()
      wasInPreview = false
    },
    { signal },
  )
  const unsubscribe = useFrame.subscribe((now, before) => {
    if (now.isFocused && !before.isFocused && wasInPreview) listener()
  })
  return () => {
    stopped.abort()
    unsubscribe()
  }
}

/** Calls `look` now if the user is in this window, and whenever they come to it. */
export function whenLookedAt(look: () => void): Unsubscribe {
  if (document.hasFocus() || (isInPreview() && isFrameFocused())) look()
  return onWindowFocus(look)
}
