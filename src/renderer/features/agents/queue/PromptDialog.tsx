import { useState } from 'react'
import type { ReactElement, ReactNode } from 'react'
import type { QueuedPrompt, Session } from '@shared/model'
import { engineOf } from '@/engine/connection'
import { nameOf } from '@/engine/session-look'
import { useEngine } from '@/engine/store'
import type { Held } from '@/engine/store'
import { FormDialog } from '@/ui/FormDialog'
import { TextArea } from '@/ui/TextArea'
import { attempt, openDialog, useOverlays } from '@/ui/overlays'
import { editInherited, usePromptEdit } from './edit-store'
import type { PromptEdit } from './edit-store'

interface Props {
  title: string
  action: string
  initial?: string
  onChange?: (text: string) => void
  onSubmit: (text: string) => Promise<unknown>
  children?: ReactNode
}

export function PromptDialog({
  title,
  action,
  initial = '',
  onChange,
  onSubmit,
  children,
}: Props): ReactElement {
  const [text, setText] = useState(initial)
  return (
    <FormDialog
      title={title}
      action={action}
      className="w-160"
      isDisabled={!text.trim()}
      onSubmit={() => onSubmit(text)}
    >
      {children}
      <TextArea
        aria-label="Prompt"
        autoFocus
        className="mt-1 min-h-28"
        value={text}
        onChange={(next) => {
          setText(next)
          onChange?.(next)
        }}
      />
      <p className="text-xs text-faint">It is sent as soon as the agent is free. Shift+Enter adds a line.</p>
    </FormDialog>
  )
}

export function queuePrompt(session: Held<Session>): void {
  const send = (text: string): Promise<unknown> =>
    engineOf(session).call('sessions.prompt', { id: session.id, text })
  openDialog(<PromptDialog title={`Queue a prompt for ${nameOf(session)}`} action="Queue" onSubmit={send} />)
}

function openEdit(session: Held<Session>, edit: PromptEdit): void {
  const which = { sessionId: session.id, id: edit.id }
  let mustUnpause = edit.wasQueued

  async function save(text: string): Promise<void> {
    await engineOf(session).call('prompts.update', { ...which, text })
    mustUnpause = false
  }
  const keep = (text: string): void => usePromptEdit.setState({ edit: { ...edit, text } })
  const dialog = (
    <PromptDialog
      title="Edit prompt"
      action="Save and queue"
      initial={edit.text}
      onChange={keep}
      onSubmit={save}
    />
  )
  openDialog(dialog)
  const unsubscribe = useOverlays.subscribe((overlays) => {
    if (overlays.dialog === dialog) return
    unsubscribe()
    usePromptEdit.setState({ edit: null })
    if (mustUnpause) engineOf(session).notify('prompts.update', which)
  })
}

/** A queued prompt is paused while its dialog is open, so that the old text cannot be sent meanwhile. */
export async function editPrompt(session: Held<Session>, { id, status }: QueuedPrompt): Promise<void> {
  const engine = engineOf(session)
  const which = { sessionId: session.id, id }
  const { edit: kept } = usePromptEdit.getState()
  const edit =
    kept?.id === id
      ? kept
      : { ...which, ...(await engine.call('prompts.get', which)), wasQueued: status === 'queued' }
  usePromptEdit.setState({ edit })
  if (status === 'queued') await engine.call('prompts.update', { ...which, paused: true })
  openEdit(session, edit)
}

/** For a host that has not answered yet, or behind another dialog, the edit waits at the prompt's own button. */
function reopen(): void {
  const { edit } = usePromptEdit.getState()
  const session = useEngine.getState().sessions[edit?.sessionId ?? '']
  if (!session || session.isStale || useOverlays.getState().dialog) return
  const prompt = session.queue?.find(({ id }) => id === edit?.id)
  if (prompt) attempt(() => editPrompt(session, prompt))
  else usePromptEdit.setState({ edit: null })
}

/** After a reload, and whenever a closed window leaves an edit behind. */
export function reopenPromptEdit(): void {
  reopen()
  editInherited.on(reopen)
}
