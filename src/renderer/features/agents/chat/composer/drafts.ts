import { create } from 'zustand'
import { LIMITS } from '@shared/limits'
import { persist } from '@/engine/persist'
import { useEngine } from '@/engine/store'

type Drafts = Record<string, string>

/** The unsent text of each session. */
export const useDrafts = create<Drafts>(() => ({}))

export const draftOf = (id: string): string => useDrafts.getState()[id] ?? ''
export const setDraft = (id: string, text: string): void => useDrafts.setState({ [id]: text })

/** What was on its way when a link was lost. It is saved with the draft, in case the window closes before that is settled. */
export const useUnderWay = create<Drafts>(() => ({}))

export function setUnderWay(id: string, text: string): void {
  if ((useUnderWay.getState()[id] ?? '') === text) return
  useUnderWay.setState({ [id]: text })
  // So that it is saved.
  setDraft(id, draftOf(id))
}

export const joinDrafts = (...texts: (string | undefined)[]): string => texts.filter(Boolean).join('\n\n')

/** Shortest first, so that one enormous paste cannot keep the others from being saved. */
function worthSaving(drafts: Drafts): Drafts {
  const { sessions } = useEngine.getState()
  let room = LIMITS.clientStateLength
  return Object.fromEntries(
    Object.entries(drafts)
      .map(([id, text]) => [id, joinDrafts(useUnderWay.getState()[id], text)] as const)
      .filter(([id, text]) => text && id in sessions)
      .sort(([, a], [, b]) => a.length - b.length)
      .filter((entry) => (room -= JSON.stringify(entry).length) > 0),
  )
}

export const restoreChatDrafts = (): Promise<void> => persist('chat.drafts', useDrafts, worthSaving)
