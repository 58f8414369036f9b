import { z } from 'zod'
import type { ProviderContext } from '@shared/model'
import { askLineRpc } from '../line-rpc/ask'
import type { ProbeRequest } from '../provider'

const REASONING_LEVELS = ['low', 'medium', 'high']
/** With a token set, it would want a handshake first, and would hand the token to its tools. */
export const NO_TOKEN = { ZOTCORE_RPC_TOKEN: '' }

export const modelListSchema = z.object({
  models: z.array(
    z.object({ id: z.string(), name: z.string().optional(), reasoning: z.boolean().optional() }),
  ),
})

export const listedModels = ({ models }: z.infer<typeof modelListSchema>): ProviderContext['models'] =>
  models.map(({ id, name, reasoning }) => ({ id, name, reasoning: reasoning ? REASONING_LEVELS : undefined }))

export function probeZot({ installation, cwd, env }: ProbeRequest): Promise<ProviderContext> {
  return askLineRpc(installation, ['rpc'], { cwd, env: { ...env, ...NO_TOKEN } }, async (call) => {
    const models = listedModels(await call('get_models', modelListSchema))
    const { model } = await call('get_state', z.object({ model: z.string().optional() }))
    return { models, defaultModel: model }
  })
}
