import { ChevronUp, X } from 'lucide-react'
import type { ReactElement } from 'react'
import { Button, IconButton } from '@/ui/Button'
import { DropdownMenu } from '@/ui/Menu'
import { selectionMenu } from './actions'
import { clearSelection } from './store'

export function SelectionBar({ count }: { count: number }): ReactElement {
  return (
    <>
      <p role="status" className="mr-auto flex h-7 items-center pl-2 font-medium tabular-nums">
        {count} selected
      </p>
      <DropdownMenu entries={selectionMenu}>
        <Button>
          Actions
          <ChevronUp />
        </Button>
      </DropdownMenu>
      <IconButton label="Clear selection" hint="Esc" onClick={clearSelection}>
        <X />
      </IconButton>
    </>
  )
}
