import { viewPlace } from '@shared/windows'
import type { Showing } from '@shared/windows'
import { sessionsIn } from '@/engine/selectors'
import { useEngine } from '@/engine/store'
import type { EngineState } from '@/engine/store'
import { desktop } from '@/ui/desktop'
import { tabsOf } from '../layout/layout'
import { viewNamed } from '../registry'
import { currentLayout, useWorkspace } from '../store'
import type { WorkspaceState } from '../store'

function showingOf(state: WorkspaceState, engine: EngineState): Showing {
  const { view, current, isSidebarHidden } = state
  const withSessions = (id: string): string[] => [id, ...sessionsIn(engine, id).map((session) => session.id)]
  const isGeneral = !isSidebarHidden
  if (view !== 'task' || !current) {
    const { title = '', tasksInView } = viewNamed(view) ?? {}
    return {
      title,
      places: [viewPlace(view)],
      beside: tasksInView?.().flatMap(withSessions) ?? [],
      isGeneral,
    }
  }
  const guests = tabsOf(currentLayout(state)).flatMap(({ id }) => engine.sessions[id] ?? [])
  return {
    title: engine.tasks[current]?.title ?? engine.sessions[current]?.name ?? '',
    places: withSessions(current),
    beside: guests.flatMap(({ id, taskId = id }) => (taskId === current ? [] : [id, taskId])),
    isGeneral,
  }
}

/** The window's title comes from this, and links find the window by it. */
export function reportShowing(): void {
  let reported = ''
  function report(): void {
    const showing = showingOf(useWorkspace.getState(), useEngine.getState())
    if (JSON.stringify(showing) === reported) return
    reported = JSON.stringify(showing)
    void desktop.describeWindow(showing)
  }
  useWorkspace.subscribe(report)
  useEngine.subscribe(report)
  report()
}
