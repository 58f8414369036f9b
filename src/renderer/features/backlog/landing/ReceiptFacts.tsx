import type { ReactElement } from 'react'
import type { Receipt } from '@shared/review'
import { plural } from '@shared/text'
import { ChangeSize } from '@/ui/ChangeSize'
import { StateIcon } from '@/ui/StateIcon'

/** A landing in one line. */
export function ReceiptFacts({ receipt }: { receipt: Receipt }): ReactElement {
  const { base, commit, commits, size, check } = receipt
  return (
    <p className="flex flex-wrap items-center gap-x-3 text-xs text-soft">
      <span className="wrap-anywhere">
        <code className="font-mono">{commit.slice(0, 7)}</code> on {base}
      </span>
      <span>
        {plural(commits, 'commit')}, {plural(size.files, 'file')}
      </span>
      {size.added + size.removed > 0 && <ChangeSize changes={size} />}
      <span className="flex items-center gap-1">
        <span className="scale-85">
          <StateIcon look={check ? 'done' : 'unknown'} />
        </span>
        {check ? 'Check passed' : 'No check'}
      </span>
    </p>
  )
}
