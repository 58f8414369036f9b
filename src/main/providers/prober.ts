import { statSync } from 'node:fs'
import { homedir } from 'node:os'
import pLimit from 'p-limit'
import type { Params, Result } from '@shared/contract'
import { messageOf } from '@shared/errors'
import { oneLine } from '@shared/text'
import { isFolder } from '../store/files'
import type { Catalogue } from './catalogue'
import { applyProfile } from './profiles'
import type { Installation } from './installation'

const AT_ONCE = 2
/** A cached answer expires, since models and sign-ins can change without any change to a watched file. */
const FRESH_FOR_MS = 10 * 60_000
const MOST_MODELS = 2000

type Probe = Result<'providers.probe'>
type Cache = Map<string, { version: string; at: number; probe: Promise<Probe> }>

function stamp(path: string): string {
  try {
    const { size, mtimeMs } = statSync(path)
    return `${size} ${mtimeMs}`
  } catch {
    return ''
  }
}

/** Asks agents what they offer in a folder. No launch ever waits for it. */
export class Prober {
  private readonly limit = pLimit(AT_ONCE)
  /** An update gives a CLI a new installation, and with it an empty cache. */
  private readonly caches = new WeakMap<Installation, Cache>()

  constructor(
    private readonly catalogue: Catalogue,
    private readonly isTrusted: (folder: string) => boolean,
  ) {}

  async probe({
    provider: id,
    cwd = homedir(),
    profile,
    refresh,
  }: Params<'providers.probe'>): Promise<Probe> {
    const provider = this.catalogue.get(id)
    const extra = profile === undefined ? {} : applyProfile(this.catalogue.profile(profile), provider).env
    const none = (problem: string): Probe => ({ context: null, problem })
    if (!provider.probe) return none(`${provider.name} has no way to list its models.`)
    if (!isFolder(cwd)) return none(`The folder ${cwd} does not exist.`)
    const installation = await this.catalogue.locate(provider, cwd, undefined, extra).catch(messageOf)
    if (typeof installation === 'string') return none(installation)

    const env = { ...(await installation.processes.environment()).env, ...extra }
    const version = (): string => JSON.stringify([env, provider.configFiles?.(env, cwd).map(stamp)])
    const cache: Cache = this.caches.get(installation) ?? new Map()
    this.caches.set(installation, cache)
    const isTrusted = cwd === homedir() || this.isTrusted(cwd)
    const key = JSON.stringify([cwd, profile, isTrusted])
    const known = cache.get(key)
    if (!refresh && known?.version === version() && Date.now() - known.at < FRESH_FOR_MS) return known.probe

    const probe = this.limit(async (): Promise<Probe> => {
      try {
        const context = await provider.probe?.({ installation, cwd, env, isTrusted })
        // A CLI may write its own config when it first runs.
        entry.version = version()
        return { context: context ? { ...context, models: context.models.slice(0, MOST_MODELS) } : null }
      } catch (error) {
        cache.delete(key)
        return none(
          `${provider.name} could not be asked for its models: ${oneLine(messageOf(error), 300).replace(/\.$/, '')}.`,
        )
      }
    })
    const entry = { version: version(), at: Date.now(), probe }
    cache.set(key, entry)
    return probe
  }
}
