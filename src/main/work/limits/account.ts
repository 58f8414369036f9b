// What shares a usage limit: a provider, with the folder and the key that it signs in by.
import { hash } from 'node:crypto'
import { resolve } from 'node:path'
import type { Environment } from '../../processes/environment'
import type { Provider } from '../../providers/provider'
import { expandHome } from '../../store/home'

const SIGNS_IN = /(^|_)(KEY|TOKEN|SECRET|CREDENTIALS|HOME|DIR|URL|PROFILE|BEDROCK|VERTEX|FOUNDRY)$/i

interface Launch {
  userEnv: Environment
  profileEnv?: Environment
  /** A folder that replaces the provider's usual one. */
  home?: string
  /** Of a custom command. */
  program?: string
}

/** A digest, so that no key is stored. */
export function accountOf(
  { id, transcripts }: Pick<Provider, 'id' | 'transcripts'>,
  { userEnv, profileEnv = {}, home, program }: Launch,
): string {
  const folder = home ?? transcripts?.home({ ...userEnv, ...profileEnv })
  const namingFolder = transcripts?.envFor(folder ?? '') ?? {}
  const own = Object.entries(profileEnv)
    .filter(([name, value]) => SIGNS_IN.test(name) && !(name in namingFolder) && value !== userEnv[name])
    .sort(([a], [b]) => (a < b ? -1 : 1))
  const identity = JSON.stringify([folder && resolve(expandHome(folder)), program, own])
  return `${id} ${hash('sha256', identity).slice(0, 16)}`
}
