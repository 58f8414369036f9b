import { isAbsolute, join, resolve } from 'node:path'
import { MusterError } from '@shared/errors'
import type { Settings } from '@shared/settings'
import type { Environment } from '../processes/environment'
import { PROVIDERS } from '../providers/index'
import { applyProfile } from '../providers/profiles'
import { expandHome } from '../store/home'
import type { Home } from './stored'

export interface HomeChoice {
  providers?: string[]
  /** Replaces a provider's folders. */
  homes?: Record<string, string | undefined>
}

/** Where agents keep their conversations: by their own variables in the user's environment, and in each launch profile's. */
export function findHomes(
  env: Environment,
  { profiles }: Settings,
  { providers, homes = {} }: HomeChoice = {},
): Home[] {
  const readable = PROVIDERS.filter(({ transcripts }) => transcripts).map(({ id }) => id)
  const unknown = [...(providers ?? []), ...Object.keys(homes)].find((id) => !readable.includes(id))
  if (unknown !== undefined)
    throw new MusterError(
      'not_found',
      `Muster reads the conversations of ${readable.join(', ')}, and not of "${unknown}".`,
    )

  return PROVIDERS.flatMap((provider) => {
    const { id, transcripts: format } = provider
    if (!format || (providers && !providers.includes(id))) return []
    const given = homes[id] && expandHome(homes[id])
    if (given && !isAbsolute(given))
      throw new MusterError('invalid', `The home of ${id} must be an absolute path, not ${given}.`)
    const homeIn = (own: Environment): string => resolve(expandHome(format.home(own)))
    const ofProfiles = profiles
      .filter((profile) => profile.provider === id)
      .map((profile) =>
        homeIn({ ...env, ...applyProfile({ ...profile, permissions: undefined }, provider).env }),
      )

    return [...new Set(given ? [resolve(given)] : [homeIn(env), ...ofProfiles])].map((path): Home => {
      const isUsual = path === homeIn(env)
      if (format.kind === 'database') return { provider: id, path, isUsual, roots: [] }
      const moved = isUsual && format.rootVariable && env[format.rootVariable]
      return {
        provider: id,
        path,
        isUsual,
        roots: [...format.roots.map((root) => join(path, root)), ...(moved ? [expandHome(moved)] : [])],
      }
    })
  })
}
