import { create } from 'zustand'
import type { Mode } from '@shared/model'
import { persist } from '../engine/persist'

/** What the new-task form holds. It outlives the form and the window, so a prompt is never lost. */
export interface Draft {
  prompt: string
  command: string
  projectId?: string
  launcher?: string
  /** For an agent that has both. */
  mode?: Mode
  /** The model last chosen for each launcher. */
  models: Record<string, string>
}

export const useDraft = create<Draft>(() => ({ prompt: '', command: '', models: {} }))
export const updateDraft = (changes: Partial<Draft>): void => useDraft.setState(changes)

/** Each window has a prompt of its own, and all share the last project, agent and mode. */
export async function restoreDraft(owner: 'window' | 'quick-launch'): Promise<void> {
  await Promise.all([
    persist(`${owner}.draft`, useDraft, ({ prompt }) => ({ prompt })),
    persist('new-task.choices', useDraft, ({ command, projectId, launcher, mode, models }) => ({
      command,
      projectId,
      launcher,
      mode,
      models,
    })),
  ])
}
