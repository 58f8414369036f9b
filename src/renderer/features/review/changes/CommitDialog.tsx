import { useState } from 'react'
import type { ReactElement } from 'react'
import { detailsOf } from '@shared/errors'
import type { Task } from '@shared/model'
import { engineOf } from '@/engine/connection'
import type { Held } from '@/engine/store'
import { reportSent } from '@/features/agents/task-agents'
import { Button } from '@/ui/Button'
import { FormDialog } from '@/ui/FormDialog'
import { TextArea } from '@/ui/TextArea'
import { attempt, closeDialog, toast } from '@/ui/overlays'
import { TakenFiles } from './TakenFiles'
import { useTaken } from './use-taken'

const askToSatisfyHook = (output: string): string =>
  `A git hook refused to commit your changes. Fix the cause, and do not weaken or skip the hook. Its output:\n\n${output}`

export function CommitDialog({ task }: { task: Held<Task> }): ReactElement {
  const [message, setMessage] = useState(task.title)
  const [hookOutput, setHookOutput] = useState<string>()
  const taken = useTaken(task, 'uncommitted')

  async function commit(): Promise<void> {
    setHookOutput(undefined)
    try {
      const made = await engineOf(task).call('review.commit', { taskId: task.id, message, to: taken.to })
      toast(`Committed as ${made.commit.slice(0, 7)}.`)
    } catch (error) {
      const { cause, output } = detailsOf(error)
      if (cause === 'hook') setHookOutput(output)
      throw error
    }
  }

  async function sendToAgent(output: string): Promise<void> {
    closeDialog()
    reportSent(await engineOf(task).call('tasks.prompt', { id: task.id, text: askToSatisfyHook(output) }))
  }

  return (
    <FormDialog
      title="Commit all changes"
      action="Commit"
      className="w-140"
      isDisabled={!message.trim() || taken.hasChanged}
      choices={
        hookOutput && <Button onClick={() => attempt(() => sendToAgent(hookOutput))}>Send to agent</Button>
      }
      onSubmit={commit}
    >
      <TextArea
        aria-label="Commit message"
        className="mt-1 min-h-20 shrink-0"
        value={message}
        onChange={setMessage}
        onFocus={({ target }) => message === task.title && target.select()}
      />
      <p className="text-xs wrap-anywhere text-faint">
        These files go to {task.branch ?? 'HEAD'}. Shift+Enter adds a line.
      </p>
      <TakenFiles task={task} taken={taken} />
    </FormDialog>
  )
}
