import { clsx } from 'clsx'
import type { ComponentProps, ReactElement } from 'react'

/** A row's title, which makes the whole of the row a button. The row must be `relative`. */
export function RowButton({ className, ...props }: ComponentProps<'button'>): ReactElement {
  return (
    <button
      type="button"
      data-row-button
      className={clsx(
        'min-h-0! min-w-0 scroll-my-16 truncate text-left font-medium outline-none after:absolute after:inset-0 after:rounded-[7px] after:-outline-offset-1 after:outline-accent focus-visible:after:outline-2 focus-visible:after:outline-solid phone:whitespace-normal',
        className,
      )}
      {...props}
    />
  )
}

/** Moves the keyboard to the next row, or the one before. */
export function stepRow(by: number): void {
  const rows = [...document.querySelectorAll<HTMLElement>('[data-row-button]')]
  const place = rows.findIndex((row) => row.closest('li')?.contains(document.activeElement))
  rows[place < 0 ? 0 : place + by]?.focus()
}
