import { ToggleGroup } from 'radix-ui'
import type { ReactElement } from 'react'
import { TitleBar } from '../app/TitleBar'
import { showView } from '../workspace/actions'

type Page = 'history' | 'usage'

export function HistoryBar({ page }: { page: Page }): ReactElement {
  return (
    <TitleBar>
      <h1 className="mr-auto font-semibold">{page === 'usage' ? 'Usage' : 'History'}</h1>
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
  )
}
