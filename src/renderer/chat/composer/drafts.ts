import { create } from 'zustand'
import { LIMITS } from '@shared/limits'
import { persist } from '../../engine/persist'
import { useEngine } from '../../engine/store'

type Drafts = Record<string, string>

/** The unsent text of each session. */
export const useDrafts = create<Drafts>(() => ({}))

export const draftOf = (id: string): string => useDrafts.getState()[id] ?? ''
export const setDraft = (id: string, text: string): void => useDrafts.setState({ [id]: text })

/** Shortest first, so that one enormous paste cannot keep the others from being saved. */
function worthSaving(drafts: Drafts): Drafts {
  const { sessions } = useEngine.getState()
  let room = LIMITS.clientStateLength
  return Object.fromEntries(
    Object.entries(drafts)
      .filter(([id, text]) => text && id in sessions)
      .sort(([, a], [, b]) => a.length - b.length)
      .filter((entry) => (room -= JSON.stringify(entry).length) > 0),
  )
}

export const restoreChatDrafts = (): Promise<void> => persist('chat.drafts', useDrafts, worthSaving)
