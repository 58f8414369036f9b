import { useState } from 'react'
import type { ReactElement } from 'react'
import { create } from 'zustand'
import type { Delivery, Task } from '@shared/model'
import { plural } from '@shared/text'
import { engineOf } from '@/engine/connection'
import type { Held } from '@/engine/store'
import { FormDialog } from '@/ui/FormDialog'
import { TextArea } from '@/ui/TextArea'
import { toast } from '@/ui/overlays'
import { sentences } from '@/ui/sentences'
import { TaskItem, TaskList } from './TaskList'
import { forEachTask } from './each'

/** It outlasts the dialog, which Esc closes. */
const useUnsent = create(() => ({ text: '' }))

export function PromptAllDialog({ tasks }: { tasks: Held<Task>[] }): ReactElement {
  const { text } = useUnsent()
  // After a failure, sending again reaches only those that did not get it.
  const [left, setLeft] = useState(tasks)

  async function send(): Promise<void> {
    const deliveries: Delivery[] = []
    await forEachTask(left, async (task) => {
      deliveries.push((await engineOf(task).call('tasks.prompt', { id: task.id, text })).delivery)
      setLeft((before) => before.filter(({ id }) => id !== task.id))
    })
    useUnsent.setState({ text: '' })
    const say = (delivery: Delivery, words: string): string | undefined => {
      const count = deliveries.filter((one) => one === delivery).length
      return count > 0 ? `${words} ${plural(count, 'agent')}.` : undefined
    }
    toast(
      sentences(
        say('confirmed', 'Sent to'),
        say('queued', 'Queued for'),
        say('unconfirmed', 'Sent, but not seen to start, at'),
      ),
    )
  }

  return (
    <FormDialog
      title={`Send a prompt to ${plural(left.length, 'task')}`}
      action="Send"
      className="w-140"
      isDisabled={!text.trim()}
      onSubmit={send}
    >
      <TextArea
        aria-label="Prompt"
        autoFocus
        placeholder="An agent that is at work gets it when its turn ends"
        className="mt-1 min-h-20"
        value={text}
        onChange={(next) => useUnsent.setState({ text: next })}
      />
      <TaskList>
        {left.map((task) => (
          <TaskItem key={task.id} task={task} />
        ))}
      </TaskList>
    </FormDialog>
  )
}
