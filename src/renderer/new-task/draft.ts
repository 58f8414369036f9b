import { create } from 'zustand'
import type { Mode } from '@shared/model'
import { persist } from '../engine/persist'
import type { QuotedIssue } from '../github/quote-issue'
import type { Place } from './PlacePickers'

/** What is carried from one task to the next. */
interface Choices {
  command: string
  projectId?: string
  launcher?: string
  /** For an agent that has both. */
  mode?: Mode
  /** The model last chosen for each launcher. */
  models: Record<string, string>
}

/** What belongs to one task, and is cleared when it starts. */
interface Unsent {
  prompt: string
  title: string
  place?: Place & { projectId: string }
  quoted?: QuotedIssue
  rivals: { launcher: string; model: string }[]
}

/** What the new-task form holds. It outlives the form and the window, so a prompt is never lost. */
export type Draft = Choices & Unsent

export const NOTHING_UNSENT: Unsent = {
  prompt: '',
  title: '',
  place: undefined,
  quoted: undefined,
  rivals: [],
}

export const useDraft = create<Draft>(() => ({ ...NOTHING_UNSENT, command: '', models: {} }))
export const updateDraft = (changes: Partial<Draft>): void => useDraft.setState(changes)

export const choicesOf = ({ command, projectId, launcher, mode, models }: Draft): Choices => ({
  command,
  projectId,
  launcher,
  mode,
  models,
})

const unsentOf = ({ prompt, title, place, quoted, rivals }: Draft): Unsent => ({
  prompt,
  title,
  place,
  quoted,
  rivals,
})

/** Each window has a prompt of its own, and all share the last project, agent and mode. */
export async function restoreDraft(owner: 'window' | 'quick-launch'): Promise<void> {
  await Promise.all([
    persist(`${owner}.draft`, useDraft, unsentOf),
    persist('new-task.choices', useDraft, choicesOf),
  ])
}
