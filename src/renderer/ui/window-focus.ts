// A preview's page takes the keyboard from the document, but not from the window.
import type { Unsubscribe } from '@shared/emitter'
import { isBrowser } from './desktop'
import { useFrame } from './frame'

const isInPreview = (): boolean => document.activeElement?.localName === 'webview'
const isFrameFocused = (): boolean => useFrame.getState().isFocused

/** Whether the user is in any of Muster's windows. A browser's tab knows only of itself. */
export const isUserHere = (): boolean => (isBrowser ? document.hasFocus() : useFrame.getState().isAnyFocused)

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
