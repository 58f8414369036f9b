import { Columns2 } from 'lucide-react'
import type { ReactElement } from 'react'
import { IconButton } from '@/ui/Button'
import { toggleSplit, useReview } from './store'

export function LayoutButton(): ReactElement {
  const isSplit = useReview((state) => state.isSplit)
  return (
    <IconButton
      label="Split diff"
      hint="S"
      aria-pressed={isSplit}
      className="aria-pressed:bg-selected"
      onClick={toggleSplit}
    >
      <Columns2 />
    </IconButton>
  )
}
