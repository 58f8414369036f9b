import type { KeyboardEvent } from 'react'
import { isMac } from '@/ui/desktop'
import { clearSelection, selectAll, selectUpTo, toggleSelected } from '../selection/store'

/** Rows just out of view are drawn too, and scroll in as they take the keyboard. */
function neighbourOf(row: HTMLElement, step: number): HTMLElement | undefined {
  const rows = [...document.querySelectorAll<HTMLElement>('#sidebar [data-task]')]
  return rows[rows.indexOf(row) + step]
}

export function onListKey(event: KeyboardEvent<HTMLElement>): void {
  const { key, shiftKey, altKey, ctrlKey, metaKey, currentTarget } = event
  const row = event.target as HTMLElement
  // A row's menu sends its keys through here as well.
  if (!currentTarget.contains(row) || altKey) return
  const id = row.dataset.task
  if (isMac ? metaKey : ctrlKey) {
    if (key !== 'a') return
    selectAll()
  } else if (key === 'ArrowDown' || key === 'ArrowUp') {
    const next = neighbourOf(row, key === 'ArrowDown' ? 1 : -1)
    next?.focus()
    if (shiftKey && next?.dataset.task) selectUpTo(next.dataset.task, id)
  } else if (key === 'x' && id) toggleSelected(id)
  else if (key === 'Escape') clearSelection()
  else return
  event.preventDefault()
}
