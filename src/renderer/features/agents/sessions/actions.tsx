import { isAtWork } from '@shared/agents'
import type { Params } from '@shared/contract'
import type { Session } from '@shared/model'
import { isBeingMade, isUnstarted } from '@/engine/checkout'
import { engineOf } from '@/engine/connection'
import { workspaceOf } from '@/engine/selectors'
import { nameOf } from '@/engine/session-look'
import { useEngine } from '@/engine/store'
import type { Held } from '@/engine/store'
import type { Target } from '@/shell/layout/layout'
import { lastPaneSize } from '@/shell/layout/pane-controls'
import { dropTab, moveTab } from '@/shell/navigation'
import { focusedTask, useWorkspace } from '@/shell/store'
import { FormDialog } from '@/ui/FormDialog'
import { openDialog, toast } from '@/ui/overlays'
import { focusedSession, sessionTab, showSession } from './navigation'

type Launch = Omit<Params<'sessions.create'>, 'taskId' | 'cwd'>

/** With a `target`, the session opens in the layout that is shown, whichever task it belongs to. */
export async function startSession(workspace: string, launch: Launch, target?: Target): Promise<void> {
  const { tasks, sessions } = useEngine.getState()
  const where = tasks[workspace] ? { taskId: workspace } : { cwd: sessions[workspace]?.cwd }
  const { session } = await engineOf(tasks[workspace] ?? sessions[workspace]).call('sessions.create', {
    ...launch,
    ...where,
    ...lastPaneSize(),
  })
  if (target && useWorkspace.getState().view === 'task') moveTab(sessionTab(session.id), target)
  else showSession(session)
}

/** The task of the focused pane, which may be a visitor from another task. */
export function focusedWorkspace(): string | undefined {
  const session = focusedSession()
  if (session) return workspaceOf(session)
  const task = focusedTask()
  return isBeingMade(task) || isUnstarted(task) ? undefined : task?.id
}

export async function resumeSession(session: Held<Session>): Promise<void> {
  showSession((await engineOf(session).call('sessions.resume', { id: session.id })).session)
}

export async function stopSession(session: Held<Session>): Promise<void> {
  const { stop } = await engineOf(session).call('sessions.stop', { id: session.id })
  if (stop === 'unverified')
    toast(`Some processes of ${session.name} could not be shown to have ended.`, 'error')
}

/** Closing a visitor's tab only hides it. Closing a task's own tab ends the session. */
export async function closeSession(session: Held<Session>): Promise<unknown> {
  const { view, current } = useWorkspace.getState()
  if (view === 'task' && session.taskId && session.taskId !== current) return dropTab(sessionTab(session.id))
  const remove = (): Promise<unknown> => engineOf(session).call('sessions.remove', { id: session.id })
  const isAtPrompt = session.state === 'idle' && session.evidence === 'foreground'
  if (session.state === 'exited' || isAtPrompt) return remove()
  return openDialog(
    <FormDialog
      title={`Close ${nameOf(session)}?`}
      action="Stop and close"
      isDangerous
      focusesAction
      onSubmit={remove}
    >
      <p className="text-soft">
        {isAtWork(session) || session.state === 'busy' ? 'It is in the middle of its work. ' : ''}Closing the
        tab stops it and what it started. The task and its files stay.
      </p>
    </FormDialog>,
  )
}
