import { useState } from 'react'
import type { ReactElement } from 'react'
import { oneLine } from '@shared/text'
import type { Transcript } from '@shared/transcripts'
import { engineOf } from '../engine/connection'
import { shortPath } from '../engine/selectors'
import { useEngine } from '../engine/store'
import { useDraft } from '../new-task/draft'
import { FormDialog } from '../ui/FormDialog'
import { Notice } from '../ui/Notice'
import { toast } from '../ui/overlays'
import { showSession } from '../workspace/actions'
import type { Choices } from './choices'
import { ModePicker, TaskPicker, modeAmong } from './pickers'

interface Props {
  how: 'resume' | 'fork'
  host: string
  transcript: Transcript
  choices: Choices
}

export function ContinueDialog({
  how,
  host,
  transcript: { locator, title, cwd },
  choices,
}: Props): ReactElement {
  const modes = choices.modes[how]
  const [mode, setMode] = useState(() => modeAmong(modes, useDraft.getState().mode))
  const [taskId, setTaskId] = useState<string>()
  const folder = useEngine(({ tasks }) => tasks[taskId ?? '']?.path ?? cwd)
  const isFork = how === 'fork'
  const caution = isFork ? undefined : choices.caution
  const verb = isFork ? 'Fork' : 'Resume'

  async function start(): Promise<void> {
    // Unless the user has been warned, the engine forks one that has come into use meanwhile.
    const fork = isFork || (caution ? false : undefined)
    const { session, forked } = await engineOf({ host }).call('transcripts.resume', {
      locator,
      fork,
      taskId,
      mode,
    })
    if (forked && !isFork) toast('It has come into use elsewhere, so it was forked.')
    showSession(session)
  }

  return (
    <FormDialog
      title={`${verb} “${oneLine(title, 60)}”`}
      action={caution ? 'Resume anyway' : verb}
      isDangerous={caution !== undefined}
      focusesAction={!caution}
      onSubmit={start}
    >
      <p className="wrap-anywhere text-soft">
        {isFork ? 'A copy of the conversation goes on' : 'The conversation goes on'} in{' '}
        {shortPath(folder, host) || 'a folder that is not known'}.{isFork && ' The original stays as it is.'}
      </p>
      {caution && <Notice kind="warning">{caution}</Notice>}
      <div className="flex flex-wrap gap-2">
        <ModePicker modes={modes} value={mode} onChange={setMode} />
        {isFork && <TaskPicker host={host} value={taskId} onChange={setTaskId} />}
      </div>
    </FormDialog>
  )
}
