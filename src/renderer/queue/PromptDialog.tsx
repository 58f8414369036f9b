import { useState } from 'react'
import type { ReactElement, ReactNode } from 'react'
import type { QueuedPrompt, Session } from '@shared/model'
import { engineOf } from '../engine/connection'
import type { Held } from '../engine/store'
import { nameOf } from '../state/describe'
import { FormDialog } from '../ui/FormDialog'
import { TextArea } from '../ui/TextArea'
import { openDialog, useOverlays } from '../ui/overlays'

interface Props {
  title: string
  action: string
  initial?: string
  onSubmit: (text: string) => Promise<unknown>
  children?: ReactNode
}

export function PromptDialog({ title, action, initial = '', onSubmit, children }: Props): ReactElement {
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
      <TextArea aria-label="Prompt" autoFocus className="mt-1 min-h-28" value={text} onChange={setText} />
      <p className="text-xs text-faint">It is sent as soon as the agent is free. Shift+Enter adds a line.</p>
    </FormDialog>
  )
}

export function queuePrompt(session: Held<Session>): void {
  const send = (text: string): Promise<unknown> =>
    engineOf(session).call('sessions.prompt', { id: session.id, text })
  openDialog(<PromptDialog title={`Queue a prompt for ${nameOf(session)}`} action="Queue" onSubmit={send} />)
}

/** A queued prompt is paused while its dialog is open, so that the old text cannot be sent meanwhile. */
export async function editPrompt(session: Held<Session>, { id, status }: QueuedPrompt): Promise<void> {
  const engine = engineOf(session)
  const which = { sessionId: session.id, id }
  let mustUnpause = status === 'queued'
  if (mustUnpause) await engine.call('prompts.update', { ...which, paused: true })
  const { text } = await engine.call('prompts.get', which)

  async function save(edited: string): Promise<void> {
    await engine.call('prompts.update', { ...which, text: edited })
    mustUnpause = false
  }
  const dialog = <PromptDialog title="Edit prompt" action="Save and queue" initial={text} onSubmit={save} />
  openDialog(dialog)
  const unsubscribe = useOverlays.subscribe((overlays) => {
    if (overlays.dialog === dialog) return
    unsubscribe()
    if (mustUnpause) engine.notify('prompts.update', which)
  })
}
