import { Bot } from 'lucide-react'
import { useState } from 'react'
import type { ReactElement } from 'react'
import { useShallow } from 'zustand/react/shallow'
import { isAgent } from '@shared/agents'
import type { Capture } from '@shared/preview'
import { engineOf } from '@/engine/connection'
import { sessionsIn } from '@/engine/selectors'
import { nameOf } from '@/engine/session-look'
import { useEngine } from '@/engine/store'
import { reportSent } from '@/features/agents/task-agents'
import { FormDialog } from '@/ui/FormDialog'
import { Notice } from '@/ui/Notice'
import { Picker } from '@/ui/Picker'
import { TextArea } from '@/ui/TextArea'
import { reportOf } from './report'

export function SendDialog({ taskId, capture }: { taskId: string; capture: Capture }): ReactElement {
  const agents = useEngine(useShallow((state) => sessionsIn(state, taskId).filter(isAgent)))
  const [chosen, setChosen] = useState<string>()
  const [note, setNote] = useState('')
  const agent =
    agents.find(({ id }) => id === chosen) ??
    agents.findLast(({ state }) => state !== 'exited') ??
    agents.at(-1)
  const { image, element } = capture
  const report = reportOf(capture)

  async function send(): Promise<void> {
    if (!agent) return
    const text = [note.trim(), report].filter(Boolean).join('\n\n')
    reportSent(await engineOf(agent).call('sessions.show', { id: agent.id, text, images: [image] }))
  }

  return (
    <FormDialog
      title={`Send ${element ? 'this element' : 'this page'} to ${agent ? nameOf(agent) : 'the agent'}`}
      action="Send"
      className="w-190"
      isDisabled={!agent}
      onSubmit={send}
      choices={
        agents.length > 1 && (
          <Picker
            label="Agent"
            icon={<Bot />}
            value={agent?.id}
            choices={agents.map((one, index) => ({
              value: one.id,
              label: nameOf(one),
              note: `${one.mode} ${index + 1}`,
            }))}
            onChange={setChosen}
          />
        )
      }
    >
      {!agent && <Notice kind="warning">This task has no agent. Start one in it first.</Notice>}
      <TextArea
        autoFocus
        aria-label="Note"
        placeholder="What should it do about this?"
        className="min-h-14"
        value={note}
        onChange={setNote}
      />
      <div className="flex items-start gap-3">
        <img
          alt="The screenshot"
          src={`data:${image.mimeType};base64,${image.data}`}
          className="max-h-80 max-w-2/5 shrink-0 rounded-md border"
        />
        <pre role="group" aria-label="What is sent with it" className="verbatim min-w-0 flex-1 text-soft">
          {report}
        </pre>
      </div>
    </FormDialog>
  )
}
