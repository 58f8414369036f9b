import { MusterError } from '@shared/errors'
import type { Profile, Settings } from '@shared/settings'
import type { Environment } from '../processes/environment'
import { expandHome } from '../store/home'
import type { Provider } from './provider'

export function findProfile({ profiles }: Settings, name: string): Profile {
  const profile = profiles.find((candidate) => candidate.name.toLowerCase() === name.toLowerCase())
  if (!profile) throw new MusterError('not_found', `There is no launch profile named "${name}".`)
  return profile
}

/** What a profile adds to a launch. */
export function applyProfile(
  { name, permissions, args = [], env = {} }: Profile,
  provider: Provider,
): { args: string[]; env: Environment; permissions?: string } {
  if (permissions && !provider.permissions?.[permissions])
    throw new MusterError(
      'unsupported',
      `${provider.name} has no "${permissions}" permission mode, which the profile "${name}" asks for.`,
    )
  return {
    args,
    permissions,
    env: Object.fromEntries(Object.entries(env).map(([key, value]) => [key, expandHome(value)])),
  }
}
