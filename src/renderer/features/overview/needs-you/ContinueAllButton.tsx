import { StepForward } from 'lucide-react'
import type { ReactElement } from 'react'
import { useEngine } from '@/engine/store'
import { ActionButton } from '@/ui/ActionButton'
import { continuable, continueAll } from './continue-all'

export function ContinueAllButton(): ReactElement | null {
  const count = useEngine((state) => continuable(state).length)
  if (count < 2) return null
  return (
    <ActionButton run={continueAll}>
      <StepForward />
      Continue all <span className="font-normal text-faint tabular-nums">{count}</span>
    </ActionButton>
  )
}
