import type { ReactElement } from 'react'
import { HostPicker } from '@/features/hosts/HostPicker'
import { LostBar } from '@/features/hosts/LostBar'
import { TitleBar } from '@/shell/TitleBar'
import { showView } from '@/shell/navigation'
import { Segmented } from '@/ui/Segmented'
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
