import { create } from 'zustand'
import type { Frame } from '@shared/windows'
import { desktop } from './desktop'

export const useFrame = create<Frame>(() => ({
  isFront: true,
  isFocused: false,
  isAnyFocused: false,
  isQuitWaiting: false,
  closed: [],
}))

/** What every window learns by itself is told only in this one. */
export const isFrontWindow = (): boolean => useFrame.getState().isFront

export async function followFrame(): Promise<void> {
  desktop.onFrame((frame) => useFrame.setState(frame))
  useFrame.setState(await desktop.readFrame())
}
