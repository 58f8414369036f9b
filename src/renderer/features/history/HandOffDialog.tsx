import { Bot } from 'lucide-react'
import { useState } from 'react'
import type { KeyboardEvent, ReactElement } from 'react'
import type { Mode } from '@shared/model'
import { oneLine } from '@shared/text'
import { engineOf } from '@/engine/connection'
import { useLaunchers } from '@/engine/launchers'
import { showSession } from '@/features/agents/sessions/navigation'
import { useDraft } from '@/features/start/new-task/draft'
import { lastPaneSize } from '@/shell/layout/pane-controls'
import { Button } from '@/ui/Button'
import { FormDialog } from '@/ui/FormDialog'
import { Notice } from '@/ui/Notice'
import { Picker } from '@/ui/Picker'
import { keepBrief, useBriefs } from './briefs'
import type { Details } from './choices'
import { useDestination } from './destination'
import { keyOf } from './listing'
import { ModePicker, modeAmong } from './pickers'

interface Props {
  host: string
  details: Details
  /** As the engine wrote it just now. */
  brief: string
  /** The task of the session that holds the conversation. */
  ownTaskId?: string
}

function submitOnModifiedEnter({
  key,
  ctrlKey,
  metaKey,
  currentTarget,
}: KeyboardEvent<HTMLTextAreaElement>): void {
  if (key === 'Enter' && (ctrlKey || metaKey)) currentTarget.form?.requestSubmit()
}

export function HandOffDialog({ host, details, brief, ownTaskId }: Props): ReactElement {
  const { transcript, state, homeless } = details
  const { locator, title, cwd } = transcript
  const key = keyOf(locator)
  const edit = useBriefs(({ edits }) => edits.find((one) => one.key === key))
  const [text, setText] = useState(edit && !edit.wasSent ? edit.text : brief)
  const [launcherId, setLauncherId] = useState<string>()
  const [wantedMode, setMode] = useState(useDraft.getState().mode)
  const destination = useDestination(host, details, ownTaskId)

  const agents = useLaunchers(host).filter(
    ({ provider }) => provider.kind === 'agent' && provider.installed && !provider.takesNoPrompt,
  )
  const agent =
    agents.find(({ id }) => id === launcherId) ??
    agents.find(({ provider }) => provider.id !== locator.provider) ??
    agents[0]
  const modes: Mode[] = agent?.provider.canChat ? ['terminal', 'chat'] : ['terminal']
  const mode = modeAmong(modes, wantedMode)
  const other = text === brief ? edit?.text : brief

  async function start(): Promise<void> {
    const engine = engineOf({ host })
    const { taskId, newTask } = destination.params ?? {}
    const { session } = await engine.call('sessions.create', {
      ...agent?.params,
      ...lastPaneSize(),
      taskId: taskId ?? (await engine.call('transcripts.task', { locator, newTask })).task.id,
      mode,
      prompt: text,
    })
    if (edit) keepBrief({ ...edit, wasSent: true })
    showSession(session)
  }

  return (
    <FormDialog
      title={`Hand off “${oneLine(title, 60)}”`}
      action={agent ? `Start ${agent.name}` : 'Start'}
      isDisabled={!agent || !text.trim() || !destination.params}
      className="w-170"
      onSubmit={start}
    >
      {homeless && <Notice kind="warning">{homeless}</Notice>}
      <p className="wrap-anywhere text-soft">
        Another agent starts in {destination.words}, with this brief as its first prompt.
      </p>
      <textarea
        aria-label="Brief"
        rows={14}
        className="field h-auto min-h-24 resize-none py-2 font-mono text-xs leading-5"
        value={text}
        onKeyDown={submitOnModifiedEnter}
        onChange={({ target }) => {
          setText(target.value)
          keepBrief({ key, text: target.value })
        }}
      />
      <div className="flex flex-wrap gap-2">
        <Picker
          label="Agent"
          icon={<Bot />}
          choices={agents.map(({ id, name }) => ({ value: id, label: name }))}
          value={agent?.id}
          onChange={setLauncherId}
        />
        <ModePicker modes={modes} value={mode} onChange={setMode} />
        {destination.picker}
        {other && other !== text && (
          <Button look="quiet" className="ml-auto" onClick={() => setText(other)}>
            {text === brief ? 'Use my last edit' : 'Use a fresh brief'}
          </Button>
        )}
      </div>
      {!agent && (
        <Notice kind="warning">No agent is installed. Settings, under Providers, says how to get one.</Notice>
      )}
      {(state === 'busy' || state === 'waiting') && destination.folder === cwd && (
        <Notice kind="warning">
          The first agent is still at work in this folder. Stop it, or both will change the same files.
        </Notice>
      )}
    </FormDialog>
  )
}
