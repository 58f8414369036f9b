import { homedir } from 'node:os'
import { join } from 'node:path'
import { z } from 'zod'
import type { ProviderContext } from '@shared/model'
import { readHookEvents } from '../hook-events'
import { boxBetweenRules } from '../input-box'
import { askLineRpc } from '../line-rpc'
import { unlessSlow } from '../patience'
import { ESCAPE_KEY, asOperand, option } from '../provider'
import type { ProbeRequest, Provider } from '../provider'
import { isAtLeast } from '../version'

const THINKING_LEVELS = ['off', 'minimal', 'low', 'medium', 'high']
const TRUST_FLAGS_SINCE = '1.0.0'
const modelSchema = z.object({
  provider: z.string(),
  id: z.string(),
  name: z.string().optional(),
  reasoning: z.boolean().optional(),
})

function probe({ installation, cwd, env }: ProbeRequest): Promise<ProviderContext> {
  return askLineRpc(
    installation,
    ['--mode', 'rpc', '--no-session', '--no-extensions'],
    { cwd, env },
    async (call) => {
      const { models } = await call('get_available_models', z.object({ models: z.array(modelSchema) }))
      const { model } = await call('get_state', z.object({ model: modelSchema.nullish() }))
      return {
        models: models.map(({ provider, id, name, reasoning }) => ({
          id: `${provider}/${id}`,
          name,
          reasoning: reasoning ? THINKING_LEVELS : undefined,
        })),
        defaultModel: model && models.length > 0 ? `${model.provider}/${model.id}` : undefined,
        // It lists only the models that it has a key for.
        signedIn: models.length > 0,
      }
    },
  )
}

export const pi: Provider = {
  id: 'pi',
  name: 'pi',
  kind: 'agent',
  command: 'pi',
  install: 'npm install -g @earendil-works/pi-coding-agent',
  signIn: 'pi /login',
  markers: ['PI_CODING_AGENT'],
  interruptKeys: [ESCAPE_KEY],
  screen: [],
  readInput: (screen) => boxBetweenRules(screen, /^$/),
  readHooks: readHookEvents,

  probe,
  configFiles: (env, cwd) =>
    [env.PI_CODING_AGENT_DIR || join(homedir(), '.pi', 'agent'), join(cwd, '.pi')].flatMap((folder) => [
      join(folder, 'settings.json'),
      join(folder, 'models.json'),
    ]),

  async launch({ installation, project, resume, model, args, prompt }) {
    const passesTrust =
      project?.isTrusted &&
      isAtLeast(await unlessSlow(installation.version(), 3000, '0.0.0'), TRUST_FLAGS_SINCE)
    return {
      args: [
        ...option('--extension', join(installation.scripts, 'pi-extension.js')),
        ...(passesTrust ? ['--approve'] : []),
        ...option('--session', resume),
        ...option('--model', model),
        ...args,
        ...asOperand(prompt),
      ],
    }
  },
}
