import type { Params } from '@shared/contract'
import type { Session } from '@shared/model'
import { engineOf } from '../engine/connection'
import { sessionsIn, workspaceOf } from '../engine/selectors'
import { useEngine } from '../engine/store'
import type { EngineState, Held } from '../engine/store'
import { isAtWork, leadOf, nameOf, needingYou } from '../state/describe'
import { focusPane, lastPaneSize } from '../terminal/panes'
import { FormDialog } from '../ui/FormDialog'
import { openDialog, toast } from '../ui/overlays'
import { focusTab, groupWith, groupsOf, placeTab, removeTab } from './layout'
import type { Target } from './layout'
import {
  changeLayout,
  currentLayout,
  focusedSession,
  focusedTask,
  reconcileWorkspace,
  useWorkspace,
} from './store'
import type { View } from './store'

export const MOST_IN_GRID = 9

export function showView(view: View): void {
  useWorkspace.setState({ view })
}

export function toggleInGrid(taskId: string): void {
  const { grid } = useWorkspace.getState()
  const next = grid.includes(taskId) ? grid.filter((id) => id !== taskId) : [...grid, taskId]
  if (next.length > MOST_IN_GRID) return toast(`The grid holds ${MOST_IN_GRID} tasks at most.`)
  useWorkspace.setState({ grid: next })
  reconcileWorkspace()
}

/** When a set-up that was being watched is over, its agent comes to the front. */
export function followSetup(state: EngineState, before: EngineState): void {
  const { current = '' } = useWorkspace.getState()
  const setup = state.tasks[current]?.setup
  const isOver = setup?.state === 'done' || setup?.state === 'skipped'
  if (
    !isOver ||
    setup.state === before.tasks[current]?.setup?.state ||
    currentLayout().focused !== setup.sessionId
  )
    return
  const agent = sessionsIn(state, current).findLast(({ role }) => !role)
  if (agent) focusSession(agent.id)
}

export function showWorkspace(workspace: string): void {
  useWorkspace.setState({ view: 'task', current: workspace })
  reconcileWorkspace()
  focusPane(currentLayout().focused)
}

export function focusSession(id: string): void {
  useWorkspace.setState({ isReviewWide: false })
  changeLayout((layout) => focusTab(layout, id))
  focusPane(id)
}

/** Goes to a session: where it is already in view, or else in its own task. */
export function showSession(session: Session): void {
  const { view, current } = useWorkspace.getState()
  const isInView =
    view === 'task' &&
    groupWith(currentLayout(), session.id) &&
    !useEngine.getState().tasks[current ?? '']?.archived
  if (!isInView) showWorkspace(workspaceOf(session))
  focusSession(session.id)
}

export function placeSession(id: string, target: Target): void {
  useWorkspace.setState({ view: 'task', isReviewWide: false })
  changeLayout((layout) => placeTab(layout, id, target))
  focusPane(id)
}

export function showBeside(workspace: string): void {
  const session = leadOf(sessionsIn(useEngine.getState(), workspace))
  if (!session || !useWorkspace.getState().current) return showWorkspace(workspace)
  placeSession(session.id, { zone: 'right' })
}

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
  if (target && useWorkspace.getState().view === 'task') placeSession(session.id, target)
  else showSession(session)
}

/** The task of the focused pane, which may be a visitor from another task. */
export function focusedWorkspace(): string | undefined {
  const session = focusedSession()
  return session ? workspaceOf(session) : focusedTask()?.id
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
export async function closeTab(session: Held<Session>): Promise<unknown> {
  const { view, current } = useWorkspace.getState()
  if (view === 'task' && session.taskId && session.taskId !== current)
    return changeLayout((layout) => removeTab(layout, session.id))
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
        {isAtWork(session) ? 'It is in the middle of its work. ' : ''}Closing the tab stops it and what it
        started. The task and its files stay.
      </p>
    </FormDialog>,
  )
}

/** The item `step` places after `current`, going round. */
export function cycle<Item>(
  items: readonly Item[],
  current: Item | undefined,
  step: number,
): Item | undefined {
  const index = current === undefined ? -1 : items.indexOf(current)
  return items.at(index < 0 ? Math.min(0, step) : (index + step) % items.length)
}

export function goToTab(step: number): void {
  const layout = currentLayout()
  const tab = cycle(groupWith(layout, layout.focused)?.tabs ?? [], layout.focused, step)
  if (tab) focusSession(tab)
}

export function goToNextPane(): void {
  const { view, grid, gridFocus } = useWorkspace.getState()
  if (view === 'grid') return useWorkspace.setState({ gridFocus: cycle(grid, gridFocus, 1) })
  const { root, focused } = currentLayout()
  const tab = cycle(
    groupsOf(root).map(({ active }) => active),
    focused,
    1,
  )
  if (tab) focusSession(tab)
}

export function goToNextNeedingYou(): void {
  const { sessions, tasks } = useEngine.getState()
  const active = Object.values(sessions).filter(({ taskId = '' }) => !tasks[taskId]?.archived)
  const session = cycle(needingYou(active), focusedSession(), 1)
  if (session) showSession(session)
  else toast('Nothing needs you right now.')
}
