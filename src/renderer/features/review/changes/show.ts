import { useLayoutEffect } from 'react'
import type { RefObject } from 'react'
import type { Task } from '@shared/model'
import { focusPane } from '@/shell/layout/pane-controls'
import { showWorkspace } from '@/shell/navigation'
import { NARROWEST_RESIZABLE, hidePanel, showPanel } from '@/shell/panels/store'
import { currentLayout, useWorkspace } from '@/shell/store'
import { useReview } from './store'
import type { ReviewTab } from './store'

export const REVIEW_ID = 'review'
/** Under this, a pane beside the review is of no use, and the review fills the window. */
const NARROWEST_PANE = 320

export const isReviewFocused = (): boolean => Boolean(document.activeElement?.closest(`#${REVIEW_ID}`))

/** Gives the keyboard to the panel's list, or to the panel itself while it has none. */
export function focusReview(): void {
  const panel = document.getElementById(REVIEW_ID)
  const target = panel?.querySelector<HTMLElement>('[role=listbox], [role=tree]') ?? panel
  target?.focus()
}

/** A list takes the keyboard from the panel that held it meanwhile, and hands it back when it goes. */
export function useFocusFromPanel(list: RefObject<HTMLElement | null>): void {
  useLayoutEffect(() => {
    const element = list.current
    if (document.activeElement?.id === REVIEW_ID) element?.focus()
    return () => {
      if (document.activeElement === element) element?.closest<HTMLElement>(`#${REVIEW_ID}`)?.focus()
    }
  }, [list])
}

export function showReview({ id }: Task, tab: ReviewTab, scope = useReview.getState().scope): void {
  useReview.setState({ tab, scope })
  showWorkspace(id)
  showPanel(REVIEW_ID)
  if (innerWidth < NARROWEST_RESIZABLE + NARROWEST_PANE) useWorkspace.setState({ isPanelWide: true })
  const before = document.activeElement
  const focusUnlessMovedOn = (): void => {
    const now = document.activeElement
    if (now === before || !now?.closest(`#${REVIEW_ID} *, [role=menu]`)) focusReview()
  }
  // After it is drawn, and after a pane that appears with it has taken the keyboard.
  requestAnimationFrame(() => setTimeout(focusUnlessMovedOn))
}

export function hideReview(): void {
  hidePanel()
  focusPane(currentLayout().focused)
}

export function toggleReview(task: Task): void {
  if (document.getElementById(REVIEW_ID)) hideReview()
  else showReview(task, useReview.getState().tab)
}

export const toggleWide = (): void =>
  useWorkspace.setState(({ isPanelWide }) => ({ isPanelWide: !isPanelWide }))
