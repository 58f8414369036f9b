import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import type { Permissions } from '@shared/settings'
import type { Companion } from '../processes/companion'
import { withChanges } from '../processes/environment'
import type { Environment, EnvironmentChanges } from '../processes/environment'
import type { Processes } from '../processes/processes'
import type { Catalogue } from '../providers/catalogue'
import type { BaseRequest, McpServer } from '../providers/base-request'
import type { Launch, LaunchRequest, Provider } from '../providers/provider'
import { replaceFile } from '../store/files'
import { withMentions } from './prompt-images'
import { withoutBang } from './prompt-text'

const PATIENCE_MS = 2000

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

/** What is really run. Every process of a session, in either mode, comes through here, so this is where to wrap one. */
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
  const userEnv = withChanges((await processes.environment()).env, await spec.folderEnvironment?.(signal))
  // An agent is the one that was probed, and never a file that the folder's PATH finds in the worktree.
  const searched = provider.kind === 'agent' ? spec.env : { ...userEnv, ...spec.env }
  const installation = await catalogue.locate(provider, cwd, spec.program, searched)
  const hasLocale = userEnv.LANG || userEnv.LC_ALL || userEnv.LC_CTYPE
  return {
    ...spec,
    installation,
    mcp: mcp(sessionId),
    args: [...catalogue.configuredArgs(provider), ...spec.args],
    env: {
      ...userEnv,
      ...(!hasLocale && { LANG: process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8' }),
      MUSTER_SESSION_ID: sessionId,
      ...spec.env,
    },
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
  const flags = provider.permissions?.[permissions as Permissions] ?? []
  const images = (prompt && spec.images) || []
  const args = [...flags, ...(images.length > 0 ? (provider.imageFlags?.(images) ?? []) : []), ...spec.args]
  const request = await launchRequest(services, { ...spec, args }, signal)
  const env: Environment = {
    ...request.env,
    COLORTERM: 'truecolor',
    TERM_PROGRAM: 'Muster',
    TERM_PROGRAM_VERSION: services.version,
    ...(hookUrl && { MUSTER_HOOK_URL: hookUrl }),
    ...spec.env,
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
  return { executable: request.installation.executable, ...launch, env: { ...env, ...launch.env } }
}
