import { join } from 'node:path'
import type { Permissions } from '@shared/settings'
import type { Companion } from '../processes/companion'
import type { Environment } from '../processes/environment'
import { bypassBatchFile } from '../processes/executable'
import type { Processes } from '../processes/processes'
import type { Catalogue } from '../providers/catalogue'
import type { BaseRequest, McpServer } from '../providers/base-request'
import type { Launch, LaunchRequest, Provider } from '../providers/provider'
import { replaceFile } from '../store/files'
import { withoutBang } from './prompt-text'

export interface LaunchSpec extends Pick<
  LaunchRequest,
  'cwd' | 'args' | 'env' | 'prompt' | 'model' | 'reasoning' | 'resume' | 'fork' | 'project'
> {
  sessionId: string
  provider: Provider
  permissions?: string
  /** Replaces the provider's own executable. */
  program?: string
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
  return { command: process.platform === 'win32' ? bypassBatchFile(command) : command, cwd, env }
}

/** Finds the program, and works out the environment and arguments that both modes start from. */
export async function launchRequest(
  { catalogue, processes, mcp, scratchFolder }: LaunchServices,
  spec: LaunchSpec,
): Promise<BaseRequest> {
  const { provider, cwd, sessionId } = spec
  const installation = await catalogue.locate(provider, cwd, spec.program, spec.env)
  const userEnv = (await processes.environment()).env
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
  }: Pick<LaunchRequest, 'hookUrl' | 'ask'> & {
    companion: (command: string[], env: Environment) => Companion
  },
): Promise<LaunchPlan> {
  const { provider, prompt, permissions } = spec
  const flags = provider.permissions?.[permissions as Permissions] ?? []
  const request = await launchRequest(services, { ...spec, args: [...flags, ...spec.args] })
  const env: Environment = {
    ...request.env,
    COLORTERM: 'truecolor',
    TERM_PROGRAM: 'Muster',
    TERM_PROGRAM_VERSION: services.version,
    ...(hookUrl && { MUSTER_HOOK_URL: hookUrl }),
    ...spec.env,
  }
  const launch = await provider.launch({
    ...request,
    env,
    hookUrl,
    ask,
    startCompanion: (args, own) => companion([request.installation.executable, ...args], { ...env, ...own }),
    prompt: provider.kind === 'agent' && prompt ? withoutBang(prompt) : prompt,
  })
  return { ...launch, executable: request.installation.executable, env: { ...env, ...launch.env } }
}
