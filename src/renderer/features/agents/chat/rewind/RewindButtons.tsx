import { History, Pencil } from 'lucide-react'
import type { ReactElement } from 'react'
import type { UserItem } from '@shared/chat'
import { useEngine } from '@/engine/store'
import { IconButton } from '@/ui/Button'
import { openDialog } from '@/ui/overlays'
import { can, refusalOf } from '../controls'
import { RewindDialog } from './RewindDialog'

export function RewindButtons({ id, item }: { id: string; item: UserItem }): ReactElement | null {
  const isOffered = useEngine(({ sessions }) => sessions[id] && can(sessions[id], 'rewind'))
  const refusal = useEngine(({ sessions }) => sessions[id] && refusalOf(sessions[id], 'rewind'))
  if (!isOffered) return null
  function open(isEdit: boolean): void {
    const session = useEngine.getState().sessions[id]
    if (session) openDialog(<RewindDialog session={session} item={item} isEdit={isEdit} />)
  }
  return (
    <span className="float-right -mt-0.5 -mr-1.5 ml-2 flex opacity-0 group-hover/message:opacity-100 focus-within:opacity-100 phone:opacity-100 pointer-coarse:opacity-100">
      <IconButton label="Edit and resend" refusal={refusal} onClick={() => open(true)}>
        <Pencil />
      </IconButton>
      <IconButton label="Rewind to here" refusal={refusal} onClick={() => open(false)}>
        <History />
      </IconButton>
    </span>
  )
}
