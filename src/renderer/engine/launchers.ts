import type { Params } from '@shared/contract'
import type { ProviderInfo } from '@shared/model'
import { useProviders, useSetting } from './selectors'
import { LOCAL, useEngine } from './store'

/** Something that a session can be started with: a provider, or a launch profile of one. */
export interface Launcher {
  id: string
  name: string
  provider: ProviderInfo
  params: Pick<Params<'sessions.create'>, 'provider' | 'profile' | 'mode'>
}

export function useLaunchers(host: string): Launcher[] {
  const profiles = useSetting('profiles', host)
  return useProviders(host).flatMap((provider) => [
    { id: provider.id, name: provider.name, provider, params: { provider: provider.id } },
    ...profiles
      .filter((profile) => profile.provider === provider.id)
      .map(({ name }) => ({ id: `profile ${name}`, name, provider, params: { profile: name } })),
  ])
}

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

/** Those that start with one click, on the host of a task or a session. */
export function useReadyLaunchers(workspace = ''): Launcher[] {
  const host = useEngine(({ tasks, sessions }) => (tasks[workspace] ?? sessions[workspace])?.host ?? LOCAL)
  return useLaunchers(host).filter(({ provider }) => provider.installed && provider.kind !== 'custom')
}
