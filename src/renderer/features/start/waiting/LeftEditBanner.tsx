import type { ReactElement } from 'react'
import type { Task } from '@shared/model'
import { engineOf } from '@/engine/connection'
import type { Held } from '@/engine/store'
import { dropPromptEdit, usePromptEdits } from '@/features/tasks/prompt-edits'
import { Banner } from '@/ui/Banner'
import { Output } from '@/ui/Output'
import { desktop } from '@/ui/desktop'
import { toastFailure } from '@/ui/overlays'
import { useAction } from '@/ui/use-action'

export function LeftEditBanner({ task }: { task: Held<Task> }): ReactElement | null {
  const text = usePromptEdits((edits) => edits[task.id])
  const { run } = useAction()
  if (task.when || !text?.trim()) return null
  const send = (): void =>
    run(() =>
      engineOf(task)
        .call('tasks.prompt', { id: task.id, text })
        .then(() => dropPromptEdit(task), toastFailure),
    )
  return (
    <Banner
      look="waiting"
      actions={{
        'Send to agent': task.sessionId ? send : undefined,
        Copy: () => desktop.writeClipboard(text),
        Discard: () => dropPromptEdit(task),
      }}
      details={<Output text={text} className="max-h-30 bg-canvas" />}
    >
      It started before you saved this prompt, so its agent has the earlier one.
    </Banner>
  )
}
