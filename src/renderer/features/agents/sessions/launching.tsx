import type { ReactElement } from 'react'
import type { Mode } from '@shared/model'
import { asChats, readyLaunchers, useReadyLaunchers } from '@/engine/launchers'
import { workspaceOf } from '@/engine/selectors'
import { useEngine } from '@/engine/store'
import type { Menus } from '@/shell/feature'
import { PaletteGroup, matching } from '@/shell/palette/parts'
import { useWorkspace } from '@/shell/store'
import type { MenuEntry } from '@/ui/Menu'
import { focusedWorkspace, startSession } from './actions'

/** What a strip's plus button starts: in the task of the tab in front, which may be a visitor. */
export function launchEntries({ groupId, activeId }: Menus['newTab'], mode: Mode): MenuEntry[] {
  const session = useEngine.getState().sessions[activeId]
  const workspace = session ? workspaceOf(session) : (useWorkspace.getState().current ?? '')
  const launchers = readyLaunchers(workspace)
  return (mode === 'chat' ? asChats(launchers) : launchers).map(({ name, provider, params }) => ({
    label: name,
    shortcut: provider.kind === 'shell' ? 'session.shell' : undefined,
    run: () => startSession(workspace, params, { groupId, zone: 'center' }),
  }))
}

export function NewSessionGroup({ query }: { query: string }): ReactElement {
  const workspace = focusedWorkspace()
  const agents = useReadyLaunchers(workspace).filter(({ provider }) => provider.kind === 'agent' && workspace)
  const entries = [...agents, ...asChats(agents)].map(({ id, name, params }) => ({
    id,
    label: `New ${name} Session in This Task`,
    run: () => startSession(workspace ?? '', params, { zone: 'center' }),
  }))
  return <PaletteGroup heading="Sessions" entries={matching(entries, query)} />
}
