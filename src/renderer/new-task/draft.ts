import { create } from 'zustand'

/** What the new-task dialog holds. It outlives the dialog and the window, so a prompt is never lost. */
export interface Draft {
  prompt: string
  command: string
  projectId?: string
  launcher?: string
  /** The model last chosen for each launcher. */
  models: Record<string, string>
}

export const useDraft = create<Draft>(() => ({ prompt: '', command: '', models: {} }))
export const updateDraft = (changes: Partial<Draft>): void => useDraft.setState(changes)
