import type { Schedule, ScheduledTask } from '@shared/schedule-contract'
import { engineOf } from '@/engine/connection'
import { readyLaunchersOn } from '@/engine/launchers'
import { useEngine } from '@/engine/store'
import type { Held } from '@/engine/store'
import { useDraft } from '@/features/start/new-task/draft'
import { confirmQueued } from '@/features/start/new-task/queued'
import { runCommand } from '@/shell/commands/run'
import { FormDialog } from '@/ui/FormDialog'
import type { MenuEntry } from '@/ui/Menu'
import { openDialog } from '@/ui/overlays'
import { ScheduleDialog } from './ScheduleDialog'
import { blankForm, formOf, useUnsaved } from './form'

/** With the project and the agent that New Task was last used with. */
function usualTask(): ScheduledTask | undefined {
  const { projects } = useEngine.getState()
  const { projectId = '', launcher: last, mode, models, usualPermissions } = useDraft.getState()
  const project = projects[projectId] ?? Object.values(projects)[0]
  if (!project) return undefined
  const agents = readyLaunchersOn(project.host).filter(({ provider }) => provider.kind === 'agent')
  const agent = agents.find(({ id }) => id === last) ?? agents[0]
  if (!agent) return { projectId: project.id }
  return {
    projectId: project.id,
    ...agent.params,
    mode: (agent.provider.canChat && mode) || 'terminal',
    model: models[agent.id] || undefined,
    permissions: usualPermissions[agent.id] || undefined,
  }
}

export function newSchedule(): void {
  const usual = usualTask()
  if (!usual) return runCommand('project.add')
  const { form = blankForm(usual) } = useUnsaved.getState()
  const { projectId, prompt, title } = form.task
  const task = useEngine.getState().projects[projectId] ? form.task : { ...usual, prompt, title }
  openDialog(
    <ScheduleDialog
      first={{ ...form, task }}
      onEdited={(edited) => useUnsaved.setState({ form: edited.task.prompt?.trim() ? edited : undefined })}
      onSaved={() => useUnsaved.setState({ form: undefined })}
    />,
  )
}

export const editSchedule = (schedule: Held<Schedule>): void =>
  openDialog(<ScheduleDialog schedule={schedule} first={formOf(schedule)} />)

export const togglePause = (schedule: Held<Schedule>): Promise<unknown> =>
  engineOf(schedule).call(schedule.pause ? 'schedules.resume' : 'schedules.pause', { id: schedule.id })

async function runNow(schedule: Held<Schedule>): Promise<void> {
  confirmQueued([(await engineOf(schedule).call('schedules.run', { id: schedule.id })).task])
}

export function askToRemove(schedule: Held<Schedule>): void {
  openDialog(
    <FormDialog
      isDangerous
      focusesAction
      title={`Remove the schedule “${schedule.title}”?`}
      action="Remove"
      onSubmit={() => engineOf(schedule).call('schedules.remove', { id: schedule.id })}
    >
      <p className="text-soft">Its prompt and history go with it. The tasks of its runs stay.</p>
    </FormDialog>,
  )
}

export const scheduleMenu = (schedule: Held<Schedule>): MenuEntry[] => [
  { label: 'Edit…', run: () => editSchedule(schedule) },
  { label: 'Run Now', run: () => runNow(schedule) },
  { label: schedule.pause ? 'Resume' : 'Pause', run: () => togglePause(schedule) },
  'separator',
  { label: 'Remove…', run: () => askToRemove(schedule) },
]
