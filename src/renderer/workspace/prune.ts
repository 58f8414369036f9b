import type { StoreApi } from 'zustand'
import { useDrafts } from '../chat/composer/drafts'
import { isAllConnected } from '../engine/selectors'
import type { EngineState } from '../engine/store'
import { usePromptEdit } from '../queue/edit-store'
import { useComments } from '../review/comment-store'
import { useWorkspace } from './store'

/** Gives nothing if every key is to stay. */
function narrowed<Value>(
  record: Record<string, Value>,
  stays: (id: string) => boolean,
): Record<string, Value> | undefined {
  if (Object.keys(record).every(stays)) return undefined
  return Object.fromEntries(Object.entries(record).filter(([id]) => stays(id)))
}

function narrow<Value>(store: StoreApi<Record<string, Value>>, stays: (id: string) => boolean): void {
  const kept = narrowed(store.getState(), stays)
  if (kept) store.setState(kept, true)
}

/** Drops what the window keeps for projects, tasks and sessions that are gone. A host that is not heard may still have them. */
export function pruneStoredState(engine: EngineState): void {
  if (!isAllConnected(engine)) return
  const exists = (id: string): boolean => id in engine.tasks || id in engine.sessions || id in engine.projects
  const { layouts, collapsedProjects } = useWorkspace.getState()
  const kept = narrowed(layouts, exists)
  if (kept) useWorkspace.setState({ layouts: kept })
  if (!collapsedProjects.every(exists))
    useWorkspace.setState({ collapsedProjects: collapsedProjects.filter(exists) })
  narrow(useDrafts, exists)
  narrow(useComments, exists)
  const { edit } = usePromptEdit.getState()
  if (edit && !exists(edit.sessionId)) usePromptEdit.setState({ edit: null })
}
