import type { ProviderInfo, Session } from '@shared/model'
import type { Settings } from '@shared/settings'
import { LOCAL, useEngine } from './store'
import type { EngineState, Held, Host } from './store'

/** A task's sessions share its workspace. A session that a script started in a plain folder has its own. */
export const workspaceOf = (session: Session): string => session.taskId ?? session.id

const NONE: never[] = []
const indexes = new WeakMap<EngineState['sessions'], Map<string, Held<Session>[]>>()

export function sessionsIn({ sessions }: Pick<EngineState, 'sessions'>, workspace: string): Held<Session>[] {
  let index = indexes.get(sessions)
  if (!index) {
    index = new Map()
    for (const session of Object.values(sessions)) {
      index.set(workspaceOf(session), [...(index.get(workspaceOf(session)) ?? []), session])
    }
    indexes.set(sessions, index)
  }
  return index.get(workspace) ?? NONE
}

export const localHost = (state: EngineState = useEngine.getState()): Host => state.hosts[LOCAL] as Host

export function useSetting<Key extends keyof Settings>(key: Key): Settings[Key] {
  return useEngine((state) => localHost(state).settingsFile.settings[key])
}

export function useProviders(host = LOCAL): ProviderInfo[] {
  return useEngine((state) => state.hosts[host]?.providers ?? NONE)
}

/** A path with the user's home folder as `~`. */
export function shortPath(path: string): string {
  const { userHome, platform } = localHost().info
  return platform !== 'win32' && `${path}/`.startsWith(`${userHome}/`)
    ? `~${path.slice(userHome.length)}`
    : path
}

export function useProviderName(host: string, id: string): string {
  return useProviders(host).find((provider) => provider.id === id)?.name ?? id
}
