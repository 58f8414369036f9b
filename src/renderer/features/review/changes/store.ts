import { create } from 'zustand'
import type { Result } from '@shared/contract'
import type { Scope } from '@shared/review'
import { persist } from '@/engine/persist'

export type Changes = Result<'review.changes'>
export type ReviewTab = 'changes' | 'checkpoints' | 'pull'

interface ReviewState {
  tab: ReviewTab
  scope: Scope
  isSplit: boolean
  /** The path that each file browser shows. */
  opened: Record<string, string>
  /** By task and path, the version that was marked as viewed in this window, or nothing for one that was unmarked. */
  marks: Record<string, string>
  /** The files that the Changes tab is showing. */
  shown?: { taskId: string; to: string }
  /** The comment that has just been begun, and takes the keyboard. */
  freshComment?: string
  /** The finding that the diff is to scroll to. */
  soughtFinding?: string
  /** What the commands for the file under review do. */
  fileActions?: Record<'toggleViewed' | 'discard' | 'edit', () => unknown>
}

export const useReview = create<ReviewState>(() => ({
  tab: 'changes',
  scope: 'task',
  isSplit: false,
  opened: {},
  marks: {},
}))

export const toggleSplit = (): void => useReview.setState(({ isSplit }) => ({ isSplit: !isSplit }))

export const restoreReview = (): Promise<void> =>
  persist('window.review', useReview, ({ tab, scope, isSplit }) => ({ tab, scope, isSplit }), { isOwn: true })
