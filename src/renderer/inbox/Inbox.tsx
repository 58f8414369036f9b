import { ToggleGroup } from 'radix-ui'
import type { ReactElement } from 'react'
import { TitleBar } from '../app/TitleBar'
import { useHostNames } from '../engine/selectors'
import { LostBar } from '../hosts/LostBar'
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
        <ToggleGroup.Root
          type="single"
          aria-label="Show"
          value={page}
          onValueChange={(next: typeof page) => next && useInbox.setState({ page: next })}
          className="segmented"
        >
          <ToggleGroup.Item value="pending">Pending</ToggleGroup.Item>
          <ToggleGroup.Item value="answered">Answered</ToggleGroup.Item>
        </ToggleGroup.Root>
      </TitleBar>
      {hosts.map((host) => (
        <LostBar key={host} host={host} consequence="Its requests cannot be seen or answered." />
      ))}
      {page === 'pending' ? <Pending /> : <AnswerLog />}
    </>
  )
}
