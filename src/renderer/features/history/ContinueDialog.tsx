import { useState } from 'react'
import type { ReactElement } from 'react'
import { oneLine } from '@shared/text'
import { engineOf } from '@/engine/connection'
import { showSession } from '@/features/agents/sessions/navigation'
import { useDraft } from '@/features/start/new-task/draft'
import { FormDialog } from '@/ui/FormDialog'
import { Notice } from '@/ui/Notice'
import { toast } from '@/ui/overlays'
import type { Choices, Details } from './choices'
import { useDestination } from './destination'
import { ModePicker, modeAmong } from './pickers'

interface Props {
  how: 'resume' | 'fork'
  host: string
  details: Details
  choices: Choices
}

export function ContinueDialog({ how, host, details, choices }: Props): ReactElement {
  const modes = choices.modes[how]
  const [mode, setMode] = useState(() => modeAmong(modes, useDraft.getState().mode))
  const destination = useDestination(host, details)
  const { locator, title } = details.transcript
  const isFork = how === 'fork'
  // An agent resumes a conversation only in the folder where it was held.
  const isCopy = isFork || details.homeless !== undefined
  const caution = isFork ? undefined : choices.caution
  const verb = isFork ? 'Fork' : 'Resume'

  async function start(): Promise<void> {
    // Unless the user has been warned, the engine forks one that has come into use meanwhile.
    const fork = isCopy || (caution ? false : undefined)
    const { session, forked } = await engineOf({ host }).call('transcripts.resume', {
      locator,
      fork,
      ...destination.params,
      mode,
    })
    if (forked && !isCopy) toast('It has come into use elsewhere, so it was forked.')
    showSession(session)
  }

  return (
    <FormDialog
      title={`${verb} “${oneLine(title, 60)}”`}
      action={caution ? 'Resume anyway' : verb}
      isDangerous={caution !== undefined}
      isDisabled={!destination.params}
      focusesAction={!caution}
      onSubmit={start}
    >
      {details.homeless && <Notice kind="warning">{details.homeless}</Notice>}
      <p className="wrap-anywhere text-soft">
        {isCopy ? 'A copy of the conversation goes on' : 'The conversation goes on'} in {destination.words}.
        {isCopy && ' The original stays as it is.'}
      </p>
      {caution && <Notice kind="warning">{caution}</Notice>}
      <div className="flex flex-wrap gap-2">
        <ModePicker modes={modes} value={mode} onChange={setMode} />
        {isCopy && destination.picker}
      </div>
    </FormDialog>
  )
}
