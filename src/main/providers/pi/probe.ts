import { z } from 'zod'
import type { ProviderContext } from '@shared/model'
import { askLineRpc } from '../line-rpc/ask'
import type { ProbeRequest } from '../provider'

const THINKING_LEVELS = ['off', 'minimal', 'low', 'medium', 'high']

export const modelSchema = z.object({
  provider: z.string(),
  id: z.string(),
  name: z.string().optional(),
  reasoning: z.boolean().optional(),
})
type Model = z.infer<typeof modelSchema>

export const idOf = ({ provider, id }: Model): string => `${provider}/${id}`

export const listedModels = (models: Model[]): ProviderContext['models'] =>
  models.map((model) => ({
    id: idOf(model),
    name: model.name,
    reasoning: model.reasoning ? THINKING_LEVELS : undefined,
  }))

export function probePi({ installation, cwd, env }: ProbeRequest): Promise<ProviderContext> {
  return askLineRpc(
    installation,
    ['--mode', 'rpc', '--no-session', '--no-extensions'],
    { cwd, env },
    async (call) => {
      const { models } = await call('get_available_models', z.object({ models: z.array(modelSchema) }))
      const { model } = await call('get_state', z.object({ model: modelSchema.nullish() }))
      return {
        models: listedModels(models),
        defaultModel: model && models.length > 0 ? idOf(model) : undefined,
        // It lists only the models that it has a key for.
        signedIn: models.length > 0,
      }
    },
  )
}
