import { useState } from 'react'
import type { ReactElement } from 'react'
import { MusterError } from '@shared/errors'
import { LIMITS } from '@shared/limits'
import type { Task } from '@shared/model'
import { formatBytes } from '@shared/text'
import { engineOf } from '@/engine/connection'
import type { Held } from '@/engine/store'
import { reportSent } from '@/features/agents/task-agents'
import { FormDialog } from '@/ui/FormDialog'
import { Revealed } from '@/ui/Revealed'
import { TextArea } from '@/ui/TextArea'
import { placeOf, promptAbout } from './quote'
import type { Excerpt } from './quote'

const SHOWN_LENGTH = 20_000

/** A note that was not sent is there again the next time. */
const notes = new Map<string, string>()

export function SendDialog({ task, excerpt }: { task: Held<Task>; excerpt: Excerpt }): ReactElement {
  const [note, setNote] = useState(notes.get(task.id) ?? '')
  const { lines } = excerpt

  async function send(): Promise<void> {
    const text = promptAbout(excerpt, note)
    if (new Blob([text]).size > LIMITS.laterPromptBytes)
      throw new MusterError(
        'too_large',
        `A prompt may have ${formatBytes(LIMITS.laterPromptBytes)}. Select less.`,
      )
    reportSent(await engineOf(task).call('tasks.prompt', { id: task.id, text }))
    notes.delete(task.id)
  }
  return (
    <FormDialog title="Send to the agent" action="Send" className="w-150" onSubmit={send}>
      <p className="font-mono text-xs wrap-anywhere text-soft">{placeOf(excerpt)}</p>
      {lines && (
        <pre tabIndex={0} className="verbatim max-h-56 shrink-0 overflow-y-auto">
          <Revealed text={lines.text.slice(0, SHOWN_LENGTH)} />
          {lines.text.length > SHOWN_LENGTH && '…'}
        </pre>
      )}
      <TextArea
        autoFocus
        aria-label="Message"
        placeholder="What should it do with this?"
        className="min-h-16"
        value={note}
        onChange={(text) => {
          notes.set(task.id, text)
          setNote(text)
        }}
      />
    </FormDialog>
  )
}
