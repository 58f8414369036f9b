import type { ReactElement } from 'react'
import { TitleBar } from '../app/TitleBar'
import { HostPicker } from '../hosts/HostPicker'
import { LostBar } from '../hosts/LostBar'
import { Segmented } from '../ui/Segmented'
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
        <Segmented
          label="Show"
          choices={{ history: 'Conversations', usage: 'Usage' }}
          value={page}
          onChange={showView}
        />
      </TitleBar>
      <LostBar host={host} consequence="Its conversations cannot be read." />
    </>
  )
}
