import { ToggleGroup } from 'radix-ui'
import type { ReactElement } from 'react'
import { TitleBar } from '../app/TitleBar'
import { HostPicker } from '../hosts/HostPicker'
import { LostBar } from '../hosts/LostBar'
import { showView } from '../workspace/actions'
import { showHostsHistory, useHistory } from './store'

type Page = 'history' | 'usage'

export function HistoryBar({ page }: { page: Page }): ReactElement {
  const host = useHistory((state) => state.host)
  return (
    <>
      <TitleBar>
        <h1 className="mr-auto font-semibold">{page === 'usage' ? 'Usage' : 'History'}</h1>
        <HostPicker host={host} onChange={showHostsHistory} />
        <ToggleGroup.Root
          type="single"
          aria-label="Show"
          value={page}
          onValueChange={(next: Page) => next && showView(next)}
          className="segmented"
        >
          <ToggleGroup.Item value="history">Conversations</ToggleGroup.Item>
          <ToggleGroup.Item value="usage">Usage</ToggleGroup.Item>
        </ToggleGroup.Root>
      </TitleBar>
      <LostBar host={host} consequence="Its conversations cannot be read." />
    </>
  )
}
