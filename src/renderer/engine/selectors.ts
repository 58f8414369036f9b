import { useShallow } from 'zustand/react/shallow'
import { needingYou } from '@shared/agents'
import type { ProviderInfo, Session, Task } from '@shared/model'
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

/** The session to show for a task: its agent, or else a shell, but never Set-up or Run. */
export function mainSession(
  state: Pick<EngineState, 'tasks' | 'sessions'>,
  workspace: string,
): Held<Session> | undefined {
  const own = sessionsIn(state, workspace).filter(({ role }) => !role)
  const { sessionId } = state.tasks[workspace] ?? {}
  return own.find(({ id }) => id === sessionId) ?? own.find((one) => one.state !== 'exited') ?? own[0]
}

export const whatNeedsYou = ({
  tasks,
  sessions,
}: Pick<EngineState, 'tasks' | 'sessions'>): ReturnType<typeof needingYou<Held<Task>, Held<Session>>> =>
  needingYou(Object.values(tasks), Object.values(sessions))

export const useNeedsYouCount = (): number => useEngine((state) => whatNeedsYou(state).count)

export const localHost = (state: EngineState = useEngine.getState()): Host => state.hosts[LOCAL] as Host

/** This machine, and then the hosts in its settings. */
export function hostNames({ hosts }: EngineState = useEngine.getState()): string[] {
  return [LOCAL, ...(hosts[LOCAL]?.settingsFile.settings.hosts ?? []).map(({ name }) => name)]
}

export const isAllConnected = (state: EngineState): boolean =>
  hostNames(state).every((host) => state.hosts[host]?.isConnected)

export const useHostNames = (): string[] => useEngine(useShallow(hostNames))
export const useIsConnected = (host: string): boolean =>
  useEngine((state) => state.hosts[host]?.isConnected ?? false)

/** Each engine has settings of its own. How the window looks is always this machine's. */
export function useSetting<Key extends keyof Settings>(key: Key, host = LOCAL): Settings[Key] {
  return useEngine((state) => (state.hosts[host] ?? localHost(state)).settingsFile.settings[key])
}

export function useProviders(host = LOCAL): ProviderInfo[] {
  return useEngine((state) => state.hosts[host]?.providers ?? NONE)
}

/** A path with the home folder on its host as `~`. */
export function shortPath(path: string, host: string): string {
  const { userHome, platform } = useEngine.getState().hosts[host]?.info ?? {}
  return userHome && platform !== 'win32' && `${path}/`.startsWith(`${userHome}/`)
    ? `~${path.slice(userHome.length)}`
    : path
}

export function useProviderName(host: string, id: string): string {
  return useProviders(host).find((provider) => provider.id === id)?.name ?? id
}
