import { clsx } from 'clsx'
import { memo } from 'react'
import type { ReactElement } from 'react'
import { useEngine } from '@/engine/store'
import type { Layout, Point } from './layout'

function pathOf(points: Point[]): string {
  return points
    .map(({ x, y }, index) => {
      const last = points[index - 1]
      if (!last) return `M${x} ${y}`
      const middle = (last.x + x) / 2
      return `C${middle} ${last.y} ${middle} ${y} ${x} ${y}`
    })
    .join('')
}

const Edge = memo(function Edge({ edge, isLit }: { edge: Layout['edges'][number]; isLit?: boolean }) {
  const { from, to, points } = edge
  const isMet = useEngine(
    ({ tasks }) => tasks[to]?.dependencies?.find(({ id }) => id === from)?.standing === 'landed',
  )
  const { x = 0, y = 0 } = points.at(-1) ?? {}
  return (
    <g
      className={clsx(
        isLit ? 'stroke-accent' : isMet ? 'stroke-good' : 'stroke-faint',
        !isLit && 'opacity-55',
      )}
    >
      <path d={pathOf(points)} strokeDasharray={isMet ? undefined : '3 4'} />
      <path d={`M${x - 5} ${y - 3.5}l4 3.5-4 3.5`} />
    </g>
  )
})

/** A line is dashed until what it comes from has landed. Those of the node `lit` are drawn again, on top. */
export function Edges({ layout, lit }: { layout: Layout; lit: string | undefined }): ReactElement {
  const { edges, width, height } = layout
  return (
    <svg
      aria-hidden
      {...{ width, height }}
      fill="none"
      strokeWidth="1.25"
      strokeLinecap="round"
      strokeLinejoin="round"
      className="absolute overflow-visible"
    >
      {edges.map((edge) => (
        <Edge key={`${edge.from} ${edge.to}`} edge={edge} />
      ))}
      {edges.map(
        (edge) =>
          (edge.from === lit || edge.to === lit) && (
            <Edge key={`${edge.from} ${edge.to}`} edge={edge} isLit />
          ),
      )}
    </svg>
  )
}
