import { z } from 'zod'
import type { ProviderContext } from '@shared/model'
import { maybeNumber, maybeText } from '../actions'
import { askLineRpc } from '../line-rpc/ask'
import type { ProbeRequest } from '../provider'

const FIRST_LEVELS = ['low', 'medium', 'high']
const ALL_LEVELS = ['off', 'minimum', ...FIRST_LEVELS, 'xhigh', 'max']
/** With a token set, it would want a handshake first, and would hand the token to its tools. */
export const NO_TOKEN = { ZOTCORE_RPC_TOKEN: '' }

export const modelListSchema = z.object({
  models: z.array(
    z.object({
      id: z.string(),
      name: z.string().optional(),
      reasoning: z.boolean().optional(),
      context_window: maybeNumber,
    }),
  ),
})

/** A release that tells its `reasoning` can also change it, and has more levels. */
export const stateSchema = z.object({ model: maybeText, reasoning: maybeText, message_count: maybeNumber })

export function listedModels(
  { models }: z.infer<typeof modelListSchema>,
  state: z.infer<typeof stateSchema>,
): ProviderContext['models'] {
  const levels = state.reasoning === undefined ? FIRST_LEVELS : ALL_LEVELS
  return models.map(({ id, name, reasoning }) => ({ id, name, reasoning: reasoning ? levels : undefined }))
}

export function probeZot({ installation, cwd, env }: ProbeRequest): Promise<ProviderContext> {
  return askLineRpc(installation, ['rpc'], { cwd, env: { ...env, ...NO_TOKEN } }, async (call) => {
    const listed = await call('get_models', modelListSchema)
    const state = await call('get_state', stateSchema)
    return { models: listedModels(listed, state), defaultModel: state.model }
  })
}
