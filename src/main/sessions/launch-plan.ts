import { join } from 'node:path'
import type { Environment } from '../processes/environment'
import type { Processes } from '../processes/processes'
import type { Catalogue } from '../providers/catalogue'
import type { Launch, LaunchRequest, Provider } from '../providers/provider'
import { replaceFile } from '../store/files'
import { withoutBang } from './prompt-text'

export interface LaunchSpec extends Pick<
  LaunchRequest,
  'cwd' | 'args' | 'env' | 'prompt' | 'model' | 'resume' | 'project'
> {
  sessionId: string
  provider: Provider
  /** Replaces the provider's own executable. */
  program?: string
}

export interface LaunchPlan extends Launch {
  executable: string
  env: Environment
}

/** Works out the command and environment of a launch. `scratch` takes its private files. */
export async function planLaunch(
  { catalogue, processes, version }: { catalogue: Catalogue; processes: Processes; version: string },
  spec: LaunchSpec,
  scratch: string,
  hookUrl = '',
): Promise<LaunchPlan> {
  const { provider, cwd } = spec
  const installation = await catalogue.locate(provider, cwd, spec.program, spec.env)
  const userEnv = (await processes.environment()).env
  const hasLocale = userEnv.LANG || userEnv.LC_ALL || userEnv.LC_CTYPE
  const env: Environment = {
    ...userEnv,
    ...(!hasLocale && { LANG: process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8' }),
    COLORTERM: 'truecolor',
    TERM_PROGRAM: 'Muster',
    TERM_PROGRAM_VERSION: version,
    MUSTER_SESSION_ID: spec.sessionId,
    ...(hookUrl && { MUSTER_HOOK_URL: hookUrl }),
    ...spec.env,
  }
  const launch = await provider.launch({
    ...spec,
    prompt: provider.kind === 'agent' && spec.prompt ? withoutBang(spec.prompt) : spec.prompt,
    installation,
    env,
    hookUrl,
    args: [...catalogue.standingArgs(provider), ...spec.args],
    writeFile(name, content) {
      replaceFile(join(scratch, name), content)
      return join(scratch, name)
    },
  })
  return { ...launch, executable: installation.executable, env: { ...env, ...launch.env } }
}
