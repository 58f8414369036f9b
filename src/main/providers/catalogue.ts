import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import pLimit from 'p-limit'
import type { Params } from '@shared/contract'
import { MusterError, messageOf } from '@shared/errors'
import type { ProviderInfo } from '@shared/model'
import type { Profile, Settings } from '@shared/settings'
import { isAtLeast } from '@shared/version'
import { splitWords } from '@shared/words'
import type { Environment } from '../processes/environment'
import { loginShell } from '../processes/login-environment'
import type { Processes } from '../processes/processes'
import { expandHome } from '../store/home'
import { fromDefinition } from './defined'
import { PRESETS } from './defined/presets'
import { PROVIDERS } from './index'
import { createInstallation, fingerprint } from './installation'
import type { OwnFiles } from './installation'
import { findProfile } from './profiles'
import type { Installation } from './installation'
import type { Provider } from './provider'

const VERSION_CHECKS_AT_ONCE = 3
/** A path, which may hold spaces, or else a command with arguments. */
const shellCommand = (setting: string): string[] =>
  /\s/.test(setting) && !existsSync(expandHome(setting))
    ? splitWords(setting, process.platform)
    : setting
      ? [setting]
      : []

const INTERPRETERS = /^(node|bun|deno|python[\d.]*|sh|bash|env)$/
const programName = (path = ''): string => path.replace(/^.*[\\/]/, '').replace(/\.(exe|cmd|[cm]?js)$/i, '')

function outdated(
  { oldestTested, install }: Provider,
  version: string | undefined,
): ProviderInfo['outdated'] {
  if (!oldestTested || !version || isAtLeast(version, oldestTested)) return undefined
  return { oldestTested, upgrade: install?.replace(/(@latest)?$/, '@latest') }
}

/** The providers, and where each is installed on this machine. */
export class Catalogue {
  private readonly limit = pLimit(VERSION_CHECKS_AT_ONCE)
  private readonly installations = new Map<string, { fingerprint: string; installation: Installation }>()

  constructor(
    private readonly processes: Processes,
    private readonly settings: () => Settings,
    private readonly own: OwnFiles,
  ) {}

  /** The built-in providers, then those defined as data. The user's own definition replaces a preset. */
  all(): Provider[] {
    const definitions = new Map(
      [...PRESETS, ...this.settings().agents].map((definition) => [definition.id, definition]),
    )
    const builtIn = PROVIDERS.filter(({ id, isReplaceable }) => !(isReplaceable && definitions.has(id)))
    for (const { id } of builtIn) definitions.delete(id)
    const [agents, others] = [true, false].map((isAgent) =>
      builtIn.filter(({ kind }) => (kind === 'agent') === isAgent),
    )
    return [...(agents ?? []), ...Array.from(definitions.values(), fromDefinition), ...(others ?? [])]
  }

  get(id: string): Provider {
    const provider = this.all().find((candidate) => candidate.id === id)
    if (provider) return provider
    throw new MusterError(
      'not_found',
      `There is no provider "${id}". Choose from ${this.all()
        .map((known) => known.id)
        .join(', ')}.`,
    )
  }

  /** The provider of a command that was typed into a shell. */
  recognise(argv: string[]): Provider | undefined {
    const isScript = INTERPRETERS.test(programName(argv[0]))
    const program = programName(isScript ? argv.slice(1).find((word) => !word.startsWith('-')) : argv[0])
    return this.all().find(({ command }) => command !== undefined && programName(command) === program)
  }

  profile(name: string): Profile {
    return findProfile(this.settings(), name)
  }

  /** Nothing also for a profile that has been removed. */
  permissionsOf(profile: string | undefined): Profile['permissions'] {
    return this.settings().profiles.find(({ name }) => name.toLowerCase() === profile?.toLowerCase())
      ?.permissions
  }

  /** The arguments that the user wants on every launch. */
  configuredArgs(provider: Provider): string[] {
    const { providers, shell } = this.settings()
    const own = providers[provider.id]
    return [
      ...(provider.kind === 'shell' && !own?.path ? shellCommand(shell).slice(1) : []),
      ...(own?.args ?? []),
    ]
  }

  /** Refuses a `shell` setting that would start nothing. */
  async checkShell(setting: string): Promise<void> {
    const [program] = shellCommand(setting)
    if (program && !(await this.processes.find(expandHome(program))))
      throw new MusterError('invalid', `shell: there is no program "${program}".`)
  }

  /** Finds a provider's executable, or the given `program` in its place. */
  async locate(
    provider: Provider,
    cwd = homedir(),
    program?: string,
    env?: Environment,
  ): Promise<Installation> {
    const name = expandHome(program ?? (await this.programOf(provider)))
    const executable = await this.processes.find(name, cwd, env)
    if (!executable) {
      const missing = /[\\/]/.test(name)
        ? `${name} is not an executable file`
        : `"${name}" is not on your PATH`
      const remedy = provider.install ? ` Install it with: ${provider.install}` : ''
      throw new MusterError('not_found', `${provider.name} was not found: ${missing}.${remedy}`)
    }
    const current = fingerprint(executable)
    const known = this.installations.get(executable)
    if (known?.fingerprint === current) return known.installation
    const installation = createInstallation(executable, this.processes, this.own)
    this.installations.set(executable, { fingerprint: current, installation })
    return installation
  }

  async list({
    refresh,
    quick,
  }: Params<'providers.list'>): Promise<{ providers: ProviderInfo[]; problem?: string }> {
    if (refresh) {
      this.installations.clear()
      await this.processes.refreshEnvironment()
    }
    const providers = await Promise.all(
      this.all()
        .filter(({ isBundled }) => !isBundled)
        .map((provider) => this.describe(provider, quick)),
    )
    return { providers, problem: (await this.processes.environment()).problem }
  }

  private async programOf(provider: Provider): Promise<string> {
    if (provider.isBundled) return process.execPath
    const { providers, shell } = this.settings()
    const configured = providers[provider.id]?.path ?? provider.command
    if (configured) return configured
    if (provider.kind === 'custom')
      throw new MusterError('invalid', 'A custom session needs "command", a list of arguments.')
    if (provider.kind === 'agent') throw new MusterError('invalid', `${provider.name} has no "command".`)
    return (
      shellCommand(shell)[0] ??
      loginShell((await this.processes.environment()).env, this.processes.trees.system.platform)
    )
  }

  private async describe(provider: Provider, isQuick = false): Promise<ProviderInfo> {
    const { id, name, kind, install, signIn, isUntested, takesNoPrompt } = provider
    const info: ProviderInfo = {
      id,
      name,
      kind,
      install,
      signIn,
      isUntested,
      takesNoPrompt,
      startsWithCommands: provider.startsWithCommands,
      canChat: provider.chat !== undefined,
      canProbe: provider.probe !== undefined,
      permissions: Object.keys(provider.permissions ?? {}),
      chatOnlyPermissions: provider.chat?.onlyPermissions,
      installed: kind === 'custom',
    }
    if (kind === 'custom') return info
    try {
      const installation = await this.locate(provider)
      Object.assign(info, { installed: true, path: installation.executable })
      if (kind !== 'agent' || isQuick) return info
      const version = this.limit(() => installation.version())
      // An untested CLI may have no version flag, so a failure is not reported.
      info.version = await (isUntested ? version.catch(() => undefined) : version)
      info.outdated = outdated(provider, info.version)
      void provider.warmUp?.(installation).catch(() => undefined)
    } catch (error) {
      info.problem = messageOf(error)
    }
    return info
  }
}
