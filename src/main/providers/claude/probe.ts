import { homedir } from 'node:os'
import { join } from 'node:path'
import { z } from 'zod'
import type { ProviderContext } from '@shared/model'
import type { Environment } from '../../processes/environment'
import { readJson } from '../../store/files'
import { maybe } from '../actions'
import { ignoreRefusal } from '../agent-calls'
import { probeChannel } from '../probe-output'
import { questionServer } from '../probe-server'
import type { ProbeRequest } from '../provider'
import { commandsSchema, listedCommands } from './commands'
import { controlClient } from './control'
import { STREAM_FLAGS } from './flags'
import { configFolder } from './status-file'

export const modelSchema = z.object({
  value: z.string(),
  displayName: z.string().optional(),
  supportedEffortLevels: z.array(z.string()).optional(),
})
const replySchema = z.object({ models: z.array(modelSchema), commands: maybe(commandsSchema) })
const settingsSchema = z.object({ model: z.string().optional(), agent: z.string().optional() })

/** In rising order of precedence. */
export function settingsFiles(env: Environment, cwd: string): string[] {
  return [
    join(configFolder(env), 'settings.json'),
    join(cwd, '.claude', 'settings.json'),
    join(cwd, '.claude', 'settings.local.json'),
  ]
}

async function isSignedIn({
  installation: { processes, executable },
  env,
}: ProbeRequest): Promise<boolean | undefined> {
  const { stdout } = await processes.run({
    label: 'probe',
    command: [executable, 'auth', 'status'],
    cwd: homedir(),
    env,
    timeoutMs: 10_000,
  })
  const answer = /"loggedIn":\s*(true|false)/.exec(stdout.toString())?.[1]
  return answer === undefined ? undefined : answer === 'true'
}

export async function probeClaude(probe: ProbeRequest): Promise<ProviderContext> {
  const { installation, env, cwd } = probe
  const quiet = ['--strict-mcp-config', '--no-session-persistence', '--settings', '{"disableAllHooks":true}']
  // Not in the project: this mode skips the trust dialog, and would run what the project's settings name.
  const spec = {
    command: [installation.executable, ...STREAM_FLAGS, ...quiet],
    cwd: homedir(),
    env,
    lifetime: 'session',
  } as const
  const reply = await questionServer(installation.processes, spec, (server) =>
    controlClient(probeChannel(server))({ subtype: 'initialize' }).catch(ignoreRefusal),
  )
  const { models, commands = [] } = replySchema.safeParse(reply).data ?? {}
  if (!models) throw new Error('it refused to list them')

  const settings = settingsFiles(env, cwd).flatMap(
    (file) => settingsSchema.safeParse(readJson(file)).data ?? [],
  )
  return {
    // "default" only means that no model is chosen.
    models: models
      .filter(({ value }) => value !== 'default')
      .map((model) => ({
        id: model.value,
        name: model.displayName,
        reasoning: model.supportedEffortLevels,
      })),
    defaultModel: env.ANTHROPIC_MODEL ?? settings.findLast(({ model }) => model)?.model,
    primaryAgent: settings.findLast(({ agent }) => agent)?.agent,
    commands: listedCommands(commands),
    signedIn: await isSignedIn(probe),
  }
}
