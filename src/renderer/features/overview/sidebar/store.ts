import { hostNames } from '@/engine/selectors'
import { useEngine } from '@/engine/store'
import { useWorkspace } from '@/shell/store'
import { looseSessionIds, sidebarRows, stageRows } from './rows'

declare module '@/shell/store' {
  interface WorkspaceState {
    /** Otherwise by project. */
    groupsByStage?: boolean
    collapsedProjects?: string[]
    collapsedStages?: string[]
  }
}

const NONE: string[] = []

/** The projects or the stages, whichever the sidebar is grouped by. */
export const collapsedOf = (state = useWorkspace.getState()): string[] =>
  (state.groupsByStage ? state.collapsedStages : state.collapsedProjects) ?? NONE

export function toggleCollapsed(id: string): void {
  const collapsed = collapsedOf()
  const next = collapsed.includes(id) ? collapsed.filter((other) => other !== id) : [...collapsed, id]
  useWorkspace.setState(({ groupsByStage }) =>
    groupsByStage ? { collapsedStages: next } : { collapsedProjects: next },
  )
}

export const toggleGrouping = (): void =>
  useWorkspace.setState(({ groupsByStage }) => ({ groupsByStage: !groupsByStage }))

export function pruneCollapsed(exists: (id: string) => boolean): void {
  const { collapsedProjects = NONE } = useWorkspace.getState()
  if (!collapsedProjects.every(exists))
    useWorkspace.setState({ collapsedProjects: collapsedProjects.filter(exists) })
}

/** The tasks and loose sessions that the sidebar lists, from the top. */
export function listedWorkspaces(): string[] {
  const engine = useEngine.getState()
  const loose = looseSessionIds(engine)
  const rows = useWorkspace.getState().groupsByStage
    ? stageRows(engine, loose, collapsedOf())
    : sidebarRows(engine, loose, collapsedOf(), hostNames())
  return rows.flatMap(({ kind, id }) => (kind === 'workspace' ? id : []))
}
