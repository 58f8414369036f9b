import type { ReactElement } from 'react'
import { saveSettings } from '@/shell/settings/save'
import { Button } from '@/ui/Button'
import { Empty } from '@/ui/Empty'
import { attempt } from '@/ui/overlays'

export function IndexingOff({ host }: { host: string }): ReactElement {
  return (
    <Empty title="Indexing is off" text="Search and usage need the index of conversations.">
      <Button onClick={() => attempt(() => saveSettings({ indexing: true }, host))}>Switch it on</Button>
    </Empty>
  )
}
