import { create } from 'zustand'
import type { Result } from '@shared/contract'
import type { Scope } from '@shared/review'
import { persist } from '@/engine/persist'

export type Changes = Result<'review.changes'>
export type ReviewTab = 'changes' | 'checkpoints' | 'pull'

/** What can be done with one file of a diff. */
export type FileActions = Partial<
  Record<
    'toggleViewed' | 'toggleFolded' | 'toggleWhole' | 'discard' | 'open' | 'edit' | 'openTab',
    () => unknown
  >
>

interface ReviewState {
  tab: ReviewTab
  scope: Scope
  isSplit: boolean
  showsAllFiles: boolean
  ignoresWhitespace: boolean
  /** The path that each file browser shows. */
  opened: Record<string, string>
  /** By task and path, the version that was marked as viewed in this window, or nothing for one that was unmarked. */
  marks: Record<string, string>
  /** The files that the Changes tab is showing. */
  shown?: { taskId: string; to: string }
  /** The finding that the diff is to scroll to. */
  soughtFinding?: string
}

export const useReview = create<ReviewState>(() => ({
  tab: 'changes',
  scope: 'task',
  isSplit: false,
  showsAllFiles: false,
  ignoresWhitespace: false,
  opened: {},
  marks: {},
}))

export const toggleSplit = (): void => useReview.setState(({ isSplit }) => ({ isSplit: !isSplit }))
export const toggleAllFiles = (): void =>
  useReview.setState(({ showsAllFiles }) => ({ showsAllFiles: !showsAllFiles }))
export const toggleWhitespace = (): void =>
  useReview.setState(({ ignoresWhitespace }) => ({ ignoresWhitespace: !ignoresWhitespace }))

export const restoreReview = (): Promise<void> =>
  persist(
    'window.review',
    useReview,
    ({ tab, scope, isSplit, showsAllFiles, ignoresWhitespace }) => ({
      tab,
      scope,
      isSplit,
      showsAllFiles,
      ignoresWhitespace,
    }),
    { isOwn: true },
  )
