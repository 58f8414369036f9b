import type { ReactElement } from 'react'
import { TitleBar } from '../app/TitleBar'
import { useHostNames } from '../engine/selectors'
import { LostBar } from '../hosts/LostBar'
import { Segmented } from '../ui/Segmented'
import { AnswerLog } from './AnswerLog'
import { Pending } from './Pending'
import { useInbox } from './store'

export function Inbox(): ReactElement {
  const page = useInbox((state) => state.page)
  const hosts = useHostNames()
  return (
    <>
      <TitleBar>
        <h1 className="mr-auto font-semibold">Inbox</h1>
        <Segmented
          label="Show"
          choices={{ pending: 'Pending', answered: 'Answered' }}
          value={page}
          onChange={(next) => useInbox.setState({ page: next })}
        />
      </TitleBar>
      {hosts.map((host) => (
        <LostBar key={host} host={host} consequence="Its requests cannot be seen or answered." />
      ))}
      {page === 'pending' ? <Pending /> : <AnswerLog />}
    </>
  )
}
