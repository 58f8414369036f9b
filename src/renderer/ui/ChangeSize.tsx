import type { ReactElement } from 'react'
import type { Task } from '@shared/model'
import { plural } from '@shared/text'

const compact = new Intl.NumberFormat('en', { notation: 'compact' })

export function ChangeSize({ changes }: Pick<Task, 'changes'>): ReactElement | null {
  if (!changes?.files) return null
  const { files, added, removed } = changes
  return (
    <span
      title={`${plural(files, 'file')} changed`}
      className="shrink-0 text-xs whitespace-nowrap text-faint tabular-nums"
    >
      {added + removed === 0 ? (
        plural(files, 'file')
      ) : (
        <>
          <span className="text-good">+{compact.format(added)}</span>{' '}
          <span className="text-bad">−{compact.format(removed)}</span>
        </>
      )}
    </span>
  )
}
