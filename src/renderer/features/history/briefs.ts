import { create } from 'zustand'
import { persist } from '@/engine/persist'

const MOST_KEPT = 5

export interface EditedBrief {
  /** Names its conversation. */
  key: string
  text: string
  /** It is kept even so, since an agent can still fail after it has started. */
  wasSent?: boolean
}

/** The briefs that the user has edited, latest first. They outlive the dialog and the window. */
export const useBriefs = create<{ edits: EditedBrief[] }>(() => ({ edits: [] }))

export function keepBrief(edit: EditedBrief): void {
  useBriefs.setState(({ edits }) => ({
    edits: [edit, ...edits.filter(({ key }) => key !== edit.key)].slice(0, MOST_KEPT),
  }))
}

export const restoreBriefs = (): Promise<void> => persist('history.briefs', useBriefs)
