import type { ReactElement } from 'react'
import { engineOf } from '@/engine/connection'
import { Row } from '@/shell/settings/fields'
import { ToggleSetting } from '@/shell/settings/setting-rows'
import { Button } from '@/ui/Button'
import { toast } from '@/ui/overlays'
import { useAction } from '@/ui/use-action'

async function deleteIndex(): Promise<void> {
  await engineOf().call('transcripts.deleteIndex', {})
  toast('The index was deleted.')
}

export function HistoryPage(): ReactElement {
  const { run, isRunning, error } = useAction()
  return (
    <>
      <ToggleSetting
        name="indexing"
        label="Index conversations"
        help="Search and usage need it. The index holds the text of your conversations, and stays on this machine."
      />
      <Row
        label="Delete the index"
        help="Your conversations are not touched. While indexing is on, it is built again when next needed."
        problem={error}
      >
        <Button aria-busy={isRunning} onClick={() => run(deleteIndex)}>
          Delete index
        </Button>
      </Row>
    </>
  )
}
