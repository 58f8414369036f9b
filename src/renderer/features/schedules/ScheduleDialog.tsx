import { useEffect, useRef, useState } from 'react'
import type { KeyboardEvent, ReactElement } from 'react'
import { LIMITS } from '@shared/limits'
import type { Schedule, ScheduledTask } from '@shared/schedule-contract'
import { engineOf } from '@/engine/connection'
import { useEngine } from '@/engine/store'
import type { Held } from '@/engine/store'
import { isBypass } from '@/features/agents/chat/bypass'
import { MessageField } from '@/features/agents/chat/composer/MessageField'
import { showView } from '@/shell/navigation'
import { Button } from '@/ui/Button'
import { Dialog, DialogFooter } from '@/ui/Dialog'
import { Notice } from '@/ui/Notice'
import { isSendKey } from '@/ui/keys'
import { closeDialog, toast } from '@/ui/overlays'
import { useAction } from '@/ui/use-action'
import { TaskChoices } from './TaskChoices'
import { TrustNotice } from './TrustNotice'
import { WhenField } from './WhenField'
import { readForm } from './form'
import type { Form } from './form'

interface Props {
  first: Form
  /** The one that is being changed. */
  schedule?: Held<Schedule>
  onEdited?: (form: Form) => void
  onSaved?: () => void
}

export function ScheduleDialog({ first, schedule, onEdited, onSaved }: Props): ReactElement {
  const [form, setForm] = useState(first)
  const { task, timeZone, makesUp } = form
  const project = useEngine((state) => state.projects[task.projectId])
  const [editedAt, setEditedAt] = useState(Date.now)
  const reading = readForm(form, editedAt)
  const { run, isRunning, error } = useAction()
  const promptField = useRef<HTMLTextAreaElement>(null)
  const body = useRef<HTMLDivElement>(null)
  useEffect(() => {
    if (error) body.current?.lastElementChild?.scrollIntoView({ block: 'nearest' })
  }, [error])

  function change(changes: Partial<Form>): void {
    setForm({ ...form, ...changes })
    setEditedAt(Date.now)
    onEdited?.({ ...form, ...changes })
  }
  const changeTask = (changes: Partial<ScheduledTask>): void => change({ task: { ...task, ...changes } })

  async function save(): Promise<void> {
    if (!project) throw new Error('Its project has been removed.')
    if ('problem' in reading) throw new Error(reading.problem)
    if (!task.prompt?.trim() && !task.command) throw new Error('Say what the agent should do.')
    const values = { cron: reading.cron, timeZone, makesUp, task: { ...task, prompt: task.prompt?.trim() } }
    const engine = engineOf(project)
    await (schedule
      ? engine.call('schedules.update', { id: schedule.id, ...values })
      : engine.call('schedules.create', values))
    onSaved?.()
    closeDialog()
    showView('schedules')
  }

  function saveOnEnter(event: KeyboardEvent): void {
    if (!isSendKey(event)) return
    event.preventDefault()
    run(save)
  }

  return (
    <Dialog title={schedule ? 'Edit schedule' : 'New schedule'} isTitleHidden className="w-200">
      <div ref={body} className="flex min-h-0 grow flex-col gap-2 overflow-y-auto px-5 pt-4 pb-4 *:shrink-0">
        <input
          aria-label="Title"
          placeholder={schedule?.title ?? 'New schedule'}
          maxLength={LIMITS.titleLength}
          className="text-base font-semibold outline-none placeholder:text-soft"
          value={task.title ?? ''}
          onChange={({ target }) => changeTask({ title: target.value })}
          onKeyDown={saveOnEnter}
        />
        <MessageField
          autoFocus
          aria-label="Prompt"
          placeholder="What should the agent do each time?"
          className="field-sizing-content max-h-56 min-h-20 resize-none outline-none"
          field={promptField}
          listSide="inside"
          sources={{
            key: task.projectId,
            findFiles: async (query) =>
              project
                ? (await engineOf(project).call('projects.findFiles', { id: project.id, query })).paths
                : [],
          }}
          text={task.prompt ?? ''}
          onText={(prompt) => changeTask({ prompt })}
          onFiles={() => toast('A schedule takes no attachments. Name a file of the project with @.')}
          onSend={() => run(save)}
        />
        {project && (
          <TaskChoices project={project} task={task} onlyHost={schedule?.host} onChange={changeTask} />
        )}
        {isBypass(task.permissions ?? '') && (
          <Notice kind="warning">
            Each run will run any command and change any file without asking, inside its task or outside it.
          </Notice>
        )}
        <WhenField form={form} reading={reading} onChange={change} onKeyDown={saveOnEnter} />
        {project && <TrustNotice project={project} />}
        {error && <Notice kind="error">{error}</Notice>}
      </div>
      <DialogFooter>
        <p className="mr-auto text-xs text-faint phone:hidden">
          A run waits for a slot, and is skipped while the previous one is unfinished.
        </p>
        <Button look="quiet" onClick={closeDialog}>
          Cancel
        </Button>
        <Button look="primary" aria-busy={isRunning} onClick={() => run(save)}>
          {isRunning ? 'Saving…' : schedule ? 'Save' : 'Create schedule'}
        </Button>
      </DialogFooter>
    </Dialog>
  )
}
