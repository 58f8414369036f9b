import { create } from 'zustand'
import { useOverlays } from '@/ui/overlays'

export const useAppMenu = create(() => ({ isOpen: false }))

export function toggleAppMenu(): void {
  if (!useOverlays.getState().dialog) useAppMenu.setState(({ isOpen }) => ({ isOpen: !isOpen }))
}

/** Alt, pressed and let go with nothing in between, is how a menu bar is reached on Windows and Linux. */
export function listenForAlt(): void {
  let isAlone = false
  const listen = <Type extends keyof WindowEventMap>(
    type: Type,
    listener: (event: WindowEventMap[Type]) => void,
  ): void => window.addEventListener(type, listener, { capture: true, passive: true })
  listen('keydown', ({ key, repeat, ctrlKey, shiftKey, metaKey }) => {
    isAlone = key === 'Alt' && !repeat && !ctrlKey && !shiftKey && !metaKey
  })
  for (const type of ['pointerdown', 'pointerup', 'wheel', 'blur'] as const)
    listen(type, () => (isAlone = false))
  listen('keyup', ({ key }) => {
    if (key === 'Alt' && isAlone) toggleAppMenu()
    isAlone = false
  })
}
