import type { ReactElement } from 'react'
import { encode } from 'uqr'

/** Dark on white in both themes, since not every camera reads the reverse. */
export function QrCode({ text, label }: { text: string; label: string }): ReactElement {
  const { data, size } = encode(text, { border: 4 })
  const squares = data.flatMap((row, y) => row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : '')))
  return (
    <svg
      role="img"
      aria-label={label}
      viewBox={`0 0 ${size} ${size}`}
      shapeRendering="crispEdges"
      className="size-42 shrink-0 rounded-md border bg-on-accent"
    >
      <path d={squares.join('')} fill="#000" />
    </svg>
  )
}
