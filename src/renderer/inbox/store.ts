import { create } from 'zustand'
import { useWorkspace } from '../workspace/store'

interface InboxState {
  page: 'pending' | 'answered'
  /** Held by id, so the list may change around it. It stays even when its request has gone. */
  selectedId?: string
}

export const useInbox = create<InboxState>(() => ({ page: 'pending' }))

export const selectRequest = (selectedId: string | undefined): void => useInbox.setState({ selectedId })

/** Without an id, it starts at the oldest request. */
export function showInbox(selectedId?: string): void {
  useInbox.setState({ page: 'pending', selectedId })
  useWorkspace.setState({ view: 'inbox' })
}
