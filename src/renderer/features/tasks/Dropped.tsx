import type { ReactElement, ReactNode } from 'react'
import type { Result } from '@shared/contract'
import { formatBytes } from '@shared/text'
import { useSetting } from '@/engine/selectors'
import { Notice } from '@/ui/Notice'

/** Introduces the lists of what archiving would drop. */
export function DroppedNotice({ host, children }: { host: string; children: ReactNode }): ReactElement {
  const budget = useSetting('archiveIgnoredMb', host)
  return (
    <Notice kind="warning">
      Ignored files are saved up to {budget} MB. These do not fit and will be dropped:
      {children}
    </Notice>
  )
}

export function DroppedList({ dropped }: Pick<Result<'tasks.inspect'>, 'dropped'>): ReactElement {
  return (
    // It can take the keyboard, which then scrolls it.
    <ul tabIndex={0} className="mt-1.5 max-h-44 overflow-y-auto">
      {dropped
        .toSorted((a, b) => b.bytes - a.bytes)
        .map(({ path, bytes }) => (
          <li key={path} className="flex justify-between gap-3 font-mono text-xs">
            {path}
            <span className="shrink-0 text-soft">{formatBytes(bytes)}</span>
          </li>
        ))}
    </ul>
  )
}
