import type { ReactElement } from 'react'

/** Four agents on parade, one of them asking for you. */
export function Logo(): ReactElement {
  return (
    <svg viewBox="0 0 48 48" className="size-11" aria-hidden>
      <rect width="48" height="48" rx="11" className="fill-accent-fill" />
      <g fill="#fff">
        <circle cx="16" cy="16" r="5.5" />
        <circle cx="16" cy="32" r="5.5" />
        <circle cx="32" cy="32" r="5.5" />
      </g>
      <rect x="27" y="11" width="10" height="10" rx="2" fill="#ffc466" transform="rotate(45 32 16)" />
    </svg>
  )
}
