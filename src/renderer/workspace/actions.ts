import type { Session } from '@shared/model'
import { sessionsIn, workspaceOf } from '../engine/selectors'
import { useEngine } from '../engine/store'
import type { EngineState } from '../engine/store'
import { leadOf, needingYou } from '../state/describe'
import { focusPane } from '../terminal/panes'
import { toast } from '../ui/overlays'
import { focusTab, groupWith, groupsOf, placeTab } from './layout'
import type { Target } from './layout'
import { changeLayout, currentLayout, focusedSession, reconcileWorkspace, useWorkspace } from './store'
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
