import { ScanSearch } from 'lucide-react'
import type { ReactElement } from 'react'
import { runCommand } from '@/shell/commands/run'
import { Button } from '@/ui/Button'

interface Props {
  isUnderWay: boolean
  isEmpty: boolean
  className: string
  labelClassName?: string
}

export function AskButton({ isUnderWay, isEmpty, className, labelClassName }: Props): ReactElement {
  const refusal = isUnderWay
    ? 'A review is under way.'
    : isEmpty
      ? 'There are no changes to review.'
      : undefined
  return (
    <div className={className}>
      <Button
        look="quiet"
        title={refusal ? undefined : 'Ask a second agent for a review'}
        refusal={refusal}
        onClick={() => runCommand('review.ask')}
      >
        <ScanSearch />
        <span className={labelClassName}>Ask for a review…</span>
      </Button>
    </div>
  )
}
