import { create } from 'zustand'
import { persist } from '@/engine/persist'

export interface PromptEdit {
  sessionId: string
  id: string
  text: string
  /** It was in line before the edit paused it, and goes back there if the edit is given up. */
  wasQueued: boolean
}

/** The queued prompt that is being edited. It outlives the window, since the prompt stays paused meanwhile. */
export const usePromptEdit = create<{ edit: PromptEdit | null }>(() => ({ edit: null }))

export const restorePromptEdit = (): Promise<void> => persist('window.promptEdit', usePromptEdit)
