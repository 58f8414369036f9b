import type { ReactElement, ReactNode } from 'react'
import type { CommitList } from '@shared/review'
import { Notice } from '@/ui/Notice'

export function CommitsNotice({ list, children }: { list: CommitList; children: ReactNode }): ReactElement {
  const more = list.count - list.subjects.length
  return (
    <Notice kind="warning">
      {children}
      <ul className="mt-1 list-inside list-disc text-soft">
        {list.subjects.map((subject, index) => (
          <li key={index} className="truncate">
            {subject}
          </li>
        ))}
      </ul>
      {more > 0 && <p className="text-faint">And {more} more.</p>}
    </Notice>
  )
}
