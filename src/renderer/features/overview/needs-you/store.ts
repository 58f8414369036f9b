import { create } from 'zustand'
import { useWorkspace } from '@/shell/store'

interface NeedsYouState {
  page: 'pending' | 'answered'
  /** Held by id, so the list may change around it. It stays even when its entry has gone. */
  selectedId?: string
}

export const useNeedsYou = create<NeedsYouState>(() => ({ page: 'pending' }))

export const selectEntry = (selectedId: string | undefined): void => useNeedsYou.setState({ selectedId })

/** Without an id, it starts at the first entry. */
export function showNeedsYou(selectedId?: string): void {
  useNeedsYou.setState({ page: 'pending', selectedId })
  useWorkspace.setState({ view: 'inbox' })
}
