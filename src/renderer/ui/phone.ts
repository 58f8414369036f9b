import { create } from 'zustand'
import { isBrowser } from './desktop'

const SMALL = '(max-width: 700px), (max-height: 500px) and (pointer: coarse)'
/** Less than this is left of a phone's screen while its keyboard is up. */
const CRAMPED_HEIGHT = 560

const usePhone = create(() => ({ isPhone: false, isKeyboardUp: false }))

export const useIsPhone = (): boolean => usePhone((state) => state.isPhone)
export const useIsKeyboardUp = (): boolean => usePhone((state) => state.isKeyboardUp)
export const isTouch = (): boolean => isBrowser && matchMedia('(pointer: coarse)').matches

/** Keeps the page the size of what can be seen, which on iOS the keyboard covers without resizing it. */
export function followViewport(): void {
  const viewport = window.visualViewport
  if (!isBrowser || !viewport) return
  const { documentElement: root } = document
  const update = (): void => {
    const isPhone = matchMedia(SMALL).matches
    const height = Math.round(viewport.height * viewport.scale)
    const isTyping = document.activeElement?.matches('input, textarea') ?? false
    root.toggleAttribute('data-phone', isPhone)
    root.style.setProperty('--visible-height', `${height}px`)
    if (viewport.scale === 1) window.scrollTo(0, 0)
    usePhone.setState({ isPhone, isKeyboardUp: isTyping && height < CRAMPED_HEIGHT })
  }
  viewport.addEventListener('resize', update)
  update()
}
