import { useState } from 'react'
import type { ReactElement, ReactNode } from 'react'
import { ChoiceList } from './ChoiceList'
import type { Choices } from './ChoiceList'
import { Dialog } from './Dialog'
import { Notice } from './Notice'
import { closeDialog, useOverlays } from './overlays'
import { useAction } from './use-action'

interface Props extends Choices {
  title: string
  /** The dialog closes when this succeeds, and shows why if it does not. */
  onChoose: (value: string) => Promise<unknown>
  /** What choosing does. */
  children: ReactNode
}

export function ChoiceDialog({ title, onChoose, children, ...list }: Props): ReactElement {
  const [query, setQuery] = useState('')
  const { run, isRunning, error, output } = useAction()

  async function choose(value: string): Promise<void> {
    const { dialog } = useOverlays.getState()
    await onChoose(value)
    if (useOverlays.getState().dialog === dialog) closeDialog()
  }

  return (
    <Dialog title={title}>
      <p className="px-5 pt-1 pb-3 wrap-anywhere text-soft">{isRunning ? 'Working…' : children}</p>
      {error && (
        <Notice kind="error" className="mx-5 mb-3" output={output}>
          {error}
        </Notice>
      )}
      <div className="flex min-h-0 flex-col border-t **:[[cmdk-empty]]:px-5 **:[[cmdk-input]]:px-5 **:[[cmdk-list]]:px-3 **:[[cmdk-list]]:py-2">
        <ChoiceList
          {...list}
          query={query}
          onQuery={setQuery}
          onChoose={(value) => run(() => choose(value))}
        />
      </div>
    </Dialog>
  )
}
