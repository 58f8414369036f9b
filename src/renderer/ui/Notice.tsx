import { clsx } from 'clsx'
import { CircleAlert, TriangleAlert } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import { Output } from './Output'

interface Props {
  kind: 'error' | 'warning'
  className?: string
  /** What a program printed, shown under the sentence. */
  output?: string
  children: ReactNode
}

export function Notice({ kind, className, output, children }: Props): ReactElement {
  const isError = kind === 'error'
  return (
    <div
      role="alert"
      className={clsx('flex gap-2 rounded-md px-3 py-2', isError ? 'bg-bad/8' : 'bg-warn/8', className)}
    >
      {isError ? (
        <CircleAlert className="mt-0.75 text-bad" />
      ) : (
        <TriangleAlert className="mt-0.75 text-warn" />
      )}
      <div className="min-w-0 flex-1 wrap-anywhere select-text">
        {children}
        {output && <Output text={output} className="mt-2 mb-1 max-h-56 bg-canvas" />}
      </div>
    </div>
  )
}
