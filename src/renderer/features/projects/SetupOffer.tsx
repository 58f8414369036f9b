import { useState } from 'react'
import type { ReactElement } from 'react'
import type { Project } from '@shared/model'
import type { Held } from '@/engine/store'
import { Button } from '@/ui/Button'
import { Notice } from '@/ui/Notice'
import { useAction } from '@/ui/use-action'
import { ConfigSummary } from './ConfigSummary'
import { openProjectSettings } from './ProjectSettingsDialog'
import { SaveChoices } from './SaveChoices'
import { setUpTasks, useTasksToSetUp } from './existing-tasks'
import { saveConfig } from './offers'
import type { Offer } from './offers'

interface Props {
  project: Held<Project>
  offer: Offer
  /** It has the window's attention, and can lead on to the project's settings. */
  isDialog?: boolean
  onAnswered: () => void
}

/** It is no form, so that an Enter meant for something else accepts nothing. */
export function SetupOffer({ project, offer, isDialog, onAnswered }: Props): ReactElement {
  const { file, values, problems } = offer
  const [choices, setChoices] = useState({ isPrivate: false, setsUpTasks: true })
  const existing = useTasksToSetUp(project)
  const tasks = values.copy || values.setup ? existing : []
  const hasValues = Object.keys(values).length > 0
  const { run, isRunning, error } = useAction()

  async function accept(): Promise<void> {
    await saveConfig(project, file, values, choices.isPrivate)
    if (choices.setsUpTasks) setUpTasks(tasks)
    onAnswered()
  }
  // An empty file of the user's own is what stops the offer.
  const decline = (): Promise<void> => saveConfig(project, file, {}, true).then(onAnswered)

  return (
    <section aria-label="Proposed set-up" className="flex flex-col gap-2.5">
      <p className="text-soft">
        A new worktree has only committed files. Muster proposes this muster.json for {project.name}, and runs
        none of it until you accept.
      </p>
      {hasValues && <ConfigSummary config={values} />}
      {problems.map((problem) => (
        <Notice key={problem} kind="warning">
          {problem}
        </Notice>
      ))}
      {error && <Notice kind="error">{error}</Notice>}
      <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-2.5">
        <SaveChoices choices={choices} canBePrivate={hasValues} tasks={tasks} onChange={setChoices} />
        <div className="ml-auto flex flex-wrap justify-end gap-2">
          {isDialog && (
            <Button look="quiet" onClick={onAnswered}>
              Later
            </Button>
          )}
          <Button look="quiet" onClick={() => run(decline)}>
            No set-up
          </Button>
          {isDialog && <Button onClick={() => run(() => openProjectSettings(project))}>Edit…</Button>}
          {hasValues && (
            <Button look={isDialog ? 'primary' : 'plain'} aria-busy={isRunning} onClick={() => run(accept)}>
              Use this set-up
            </Button>
          )}
        </div>
      </div>
    </section>
  )
}
