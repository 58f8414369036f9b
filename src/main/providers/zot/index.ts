import { z } from 'zod'
import type { ProviderContext } from '@shared/model'
import { askLineRpc } from '../line-rpc'
import { ESCAPE_KEY, LATEST_CONVERSATION, asOperand, option } from '../provider'
import type { ProbeRequest, Provider } from '../provider'

const REASONING_LEVELS = ['low', 'medium', 'high']
const modelSchema = z.object({
  id: z.string(),
  name: z.string().optional(),
  reasoning: z.boolean().optional(),
})

function probe({ installation, cwd, env }: ProbeRequest): Promise<ProviderContext> {
  // With a token set, it would want a handshake first.
  return askLineRpc(installation, ['rpc'], { cwd, env: { ...env, ZOTCORE_RPC_TOKEN: '' } }, async (call) => {
    const { models } = await call('get_models', z.object({ models: z.array(modelSchema) }))
    const { model } = await call('get_state', z.object({ model: z.string().optional() }))
    return {
      models: models.map(({ id, name, reasoning }) => ({
        id,
        name,
        reasoning: reasoning ? REASONING_LEVELS : undefined,
      })),
      defaultModel: model,
    }
  })
}

/** Its terminal interface tells nothing of its state, so it shows as unknown. */
export const zot: Provider = {
  id: 'zot',
  name: 'zot',
  kind: 'agent',
  command: 'zot',
  install: 'go install github.com/patriceckhart/zot/cmd/zot@latest',
  markers: ['ZOTCORE_RPC_TOKEN'],
  isSilent: true,
  interruptKeys: [ESCAPE_KEY],
  screen: [],
  probe,

  launch: async ({ resume, model, args, prompt }) => ({
    args: [...(resume ? ['--continue'] : []), ...option('--model', model), ...args, ...asOperand(prompt)],
    conversationId: LATEST_CONVERSATION,
    prefillsPrompt: true,
  }),
}
