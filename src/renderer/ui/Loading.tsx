import type { ReactElement } from 'react'
import { Notice } from './Notice'

/** Stands in for something that is being loaded, or could not be. A short wait shows nothing. */
export function Loading({
  error,
  output,
  children,
}: {
  error?: string
  output?: string
  children: string
}): ReactElement {
  return (
    <div className="min-h-0 flex-1 p-3">
      {error ? (
        <Notice kind="error" output={output}>
          {error}
        </Notice>
      ) : (
        <p className="text-faint transition-[visibility] delay-200 starting:invisible">{children}</p>
      )}
    </div>
  )
}
