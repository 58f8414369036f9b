import type { ReactElement } from 'react'
import { useHostNames } from '@/engine/selectors'
import { LostBar } from '@/features/hosts/LostBar'
import { TitleBar } from '@/shell/TitleBar'
import { Segmented } from '@/ui/Segmented'
import { AnswerLog } from './AnswerLog'
import { ContinueAllButton } from './ContinueAllButton'
import { Pending } from './Pending'
import { useNeedsYou } from './store'

export function NeedsYou(): ReactElement {
  const page = useNeedsYou((state) => state.page)
  const hosts = useHostNames()
  return (
    <>
      <TitleBar>
        <h1 className="mr-auto font-semibold whitespace-nowrap">Needs you</h1>
        {page === 'pending' && <ContinueAllButton />}
        <Segmented
          label="Show"
          choices={{ pending: 'Pending', answered: 'Answered' }}
          value={page}
          onChange={(next) => useNeedsYou.setState({ page: next })}
        />
      </TitleBar>
      {hosts.map((host) => (
        <LostBar key={host} host={host} consequence="What needs you there cannot be seen or answered." />
      ))}
      {page === 'pending' ? <Pending /> : <AnswerLog />}
    </>
  )
}
