import { clsx } from 'clsx'
import { RefreshCw } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Task } from '@shared/model'
import { plural } from '@shared/text'

const compact = new Intl.NumberFormat('en', { notation: 'compact' })

export function ChangeSize({ changes }: Pick<Task, 'changes'>): ReactElement | null {
  if (!changes?.files && !changes?.isStale) return null
  const { files, added, removed, isStale } = changes
  return (
    <span
      title={`${plural(files, 'file')} changed${isStale ? ' at the last count. Counting again…' : ''}`}
      className="shrink-0 text-xs whitespace-nowrap text-faint tabular-nums"
    >
      {added + removed === 0 ? (
        files > 0 && plural(files, 'file')
      ) : (
        <>
          <span className={clsx(!isStale && 'text-good')}>+{compact.format(added)}</span>{' '}
          <span className={clsx(!isStale && 'text-bad')}>−{compact.format(removed)}</span>
        </>
      )}
      {isStale && (
        <RefreshCw
          role="img"
          aria-label="Counting again"
          className={clsx('inline size-3 align-[-2px]', files > 0 && 'ml-1')}
        />
      )}
    </span>
  )
}
