import type { Params } from '@shared/contract'
import type { ProviderInfo } from '@shared/model'
import type { Settings } from '@shared/settings'
import { useProviders, useSetting } from './selectors'
import { LOCAL, useEngine } from './store'
import type { EngineState } from './store'

/** Something that a session can be started with: a provider, or a launch profile of one. */
export interface Launcher {
  id: string
  name: string
  provider: ProviderInfo
  params: Pick<Params<'sessions.create'>, 'provider' | 'profile' | 'mode'>
}

function launchersOf(providers: ProviderInfo[], profiles: Settings['profiles']): Launcher[] {
  return providers.flatMap((provider) => [
    { id: provider.id, name: provider.name, provider, params: { provider: provider.id } },
    ...profiles
      .filter((profile) => profile.provider === provider.id)
      .map(({ name }) => ({ id: `profile ${name}`, name, provider, params: { profile: name } })),
  ])
}

export const useLaunchers = (host: string): Launcher[] =>
  launchersOf(useProviders(host), useSetting('profiles', host))

/** The same agents in chat mode, for those that have one. */
export const asChats = (launchers: Launcher[]): Launcher[] =>
  launchers
    .filter(({ provider }) => provider.canChat)
    .map((one) => ({
      ...one,
      id: `chat ${one.id}`,
      name: `${one.name} Chat`,
      params: { ...one.params, mode: 'chat' },
    }))

const isReady = ({ provider }: Launcher): boolean => provider.installed && provider.kind !== 'custom'

const hostOf = ({ tasks, sessions }: EngineState, workspace: string): string =>
  (tasks[workspace] ?? sessions[workspace])?.host ?? LOCAL

/** Those that start with one click, on the host of a task or a session. */
export const useReadyLaunchers = (workspace = ''): Launcher[] =>
  useLaunchers(useEngine((state) => hostOf(state, workspace))).filter(isReady)

export const readyLaunchers = (workspace: string, state = useEngine.getState()): Launcher[] =>
  readyLaunchersOn(hostOf(state, workspace), state)

export function readyLaunchersOn(host: string, state = useEngine.getState()): Launcher[] {
  const { providers = [], settingsFile } = state.hosts[host] ?? {}
  return launchersOf(providers, settingsFile?.settings.profiles ?? []).filter(isReady)
}
