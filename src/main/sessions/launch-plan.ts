import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import type { Permissions } from '@shared/settings'
import type { Companion } from '../processes/companion'
import { withChanges } from '../processes/environment'
import type { Environment, EnvironmentChanges } from '../processes/environment'
import type { Processes } from '../processes/processes'
import type { Catalogue } from '../providers/catalogue'
import type { BaseRequest, McpServer } from '../providers/base-request'
import { keptOutOf, refuseIfTooOld } from '../providers/confinement'
import type { Confinement } from '../providers/confinement'
import type { Launch, LaunchRequest, Provider } from '../providers/provider'
import { replaceFile } from '../store/files'
import { withMentions } from './prompt-images'
import { withoutBang } from './prompt-text'

const PATIENCE_MS = 2000

/** `env` changes the user's environment. */
export interface Program {
  command: string[]
  cwd: string
  env: EnvironmentChanges
}

export interface LaunchSpec extends Pick<
  LaunchRequest,
  'cwd' | 'args' | 'env' | 'prompt' | 'model' | 'reasoning' | 'resume' | 'fork' | 'forkedFrom' | 'project'
> {
  sessionId: string
  provider: Provider
  permissions?: string
  beforePlan?: string
  /** Files, for the prompt. */
  images?: string[]
  /** Replaces the provider's own executable. */
  program?: string
  /** Loads what direnv and mise give its folder, where either may be in use. */
  folderEnvironment?: (signal?: AbortSignal) => Promise<EnvironmentChanges>
  /** For an agent that is to be sandboxed. `own` is the part of `env` that its folder gives it. */
  confine?: (env: Environment, own: EnvironmentChanges) => Promise<Confinement>
  /** For a command that may have to run in its task's sandbox. */
  enclose?: (program: Program) => Promise<Program>
}

export interface LaunchServices {
  catalogue: Catalogue
  processes: Processes
  mcp: (sessionId: string) => McpServer | undefined
  scratchFolder: string
  version: string
}

export interface LaunchPlan extends Launch {
  executable: string
  env: Environment
}

/** What is really run. Every process of a session, in either mode, comes through here. */
export function programOf(
  { cwd }: LaunchSpec,
  command: string[],
  env: Environment,
): { command: string[]; cwd: string; env: Environment } {
  return { command, cwd, env }
}

/** Nothing if the folder's environment is slow to load. The launch then goes on in view, where it can be stopped. */
export const unlessSlow = <Value>(spec: LaunchSpec, preparing: Promise<Value>): Promise<Value | undefined> =>
  spec.folderEnvironment
    ? Promise.race([preparing, delay(PATIENCE_MS, undefined, { ref: false })])
    : preparing

/** Finds the program, and works out the environment and arguments that both modes start from. */
export async function launchRequest(
  { catalogue, processes, mcp, scratchFolder }: LaunchServices,
  spec: LaunchSpec,
  signal?: AbortSignal,
): Promise<BaseRequest> {
  const { provider, cwd, sessionId } = spec
  const folderEnv = (await spec.folderEnvironment?.(signal)) ?? {}
  const userEnv = withChanges((await processes.environment()).env, folderEnv)
  // An agent is the one that was probed, and never a file that the folder's PATH finds in the worktree.
  const searched = provider.kind === 'agent' ? spec.env : { ...userEnv, ...spec.env }
  const installation = await catalogue.locate(provider, cwd, spec.program, searched)
  const hasLocale = userEnv.LANG || userEnv.LC_ALL || userEnv.LC_CTYPE
  const env = {
    ...userEnv,
    ...(!hasLocale && { LANG: process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8' }),
    MUSTER_SESSION_ID: sessionId,
    ...spec.env,
  }
  if (spec.confine) await refuseIfTooOld(provider, installation)
  const sandbox = await spec.confine?.(env, folderEnv)
  return {
    ...spec,
    sandbox,
    installation,
    mcp: mcp(sessionId),
    args: [...catalogue.configuredArgs(provider), ...spec.args],
    env: sandbox ? keptOutOf(sandbox, env) : env,
    writeFile(name, content) {
      const path = join(scratchFolder, sessionId, name)
      replaceFile(path, content)
      return path
    },
  }
}

/** Works out the command and environment of a launch in a terminal. */
export async function planLaunch(
  services: LaunchServices,
  spec: LaunchSpec,
  {
    hookUrl,
    ask,
    companion,
    signal,
  }: Pick<LaunchRequest, 'hookUrl' | 'ask'> & {
    companion: (command: string[], env: Environment) => Companion
    signal: AbortSignal
  },
): Promise<LaunchPlan> {
  const { provider, prompt, permissions } = spec
  const flags = (!spec.confine && provider.permissions?.[permissions as Permissions]) || []
  const images = (prompt && spec.images) || []
  const args = [...flags, ...(images.length > 0 ? (provider.imageFlags?.(images) ?? []) : []), ...spec.args]
  const request = await launchRequest(services, { ...spec, args }, signal)
  const env: Environment = {
    ...request.env,
    COLORTERM: 'truecolor',
    TERM_PROGRAM: 'Muster',
    TERM_PROGRAM_VERSION: services.version,
    ...(hookUrl && { MUSTER_HOOK_URL: hookUrl }),
    ...(!spec.confine && spec.env),
  }
  if (hookUrl) Object.assign(env, request.installation.hookEnvironment?.(env))
  const launch = await provider.launch({
    ...request,
    env,
    hookUrl,
    ask,
    startCompanion: (more, own) => companion([request.installation.executable, ...more], { ...env, ...own }),
    prompt: prompt && withMentions(provider.kind === 'agent' ? withoutBang(prompt) : prompt, images),
  })
  const plan = { executable: request.installation.executable, ...launch, env: { ...env, ...launch.env } }
  return spec.enclose
    ? enclosed(plan, spec.cwd, spec.enclose, (await services.processes.environment()).env)
    : plan
}

async function enclosed(
  plan: LaunchPlan,
  cwd: string,
  enclose: (program: Program) => Promise<Program>,
  login: Environment,
): Promise<LaunchPlan> {
  const changes = Object.entries({ ...login, ...plan.env })
    .map(([name]): [string, string | null] => [name, plan.env[name] ?? null])
    .filter(([name, value]) => value !== login[name])
  const given = { command: [plan.executable, ...plan.args], cwd, env: Object.fromEntries(changes) }
  const {
    command: [executable = '', ...args],
    env,
  } = await enclose(given)
  return { ...plan, executable, args, env: withChanges(login, env) }
}
