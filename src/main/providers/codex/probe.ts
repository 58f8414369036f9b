import { homedir } from 'node:os'
import { z } from 'zod'
import type { ProviderContext } from '@shared/model'
import type { ProbeRequest } from '../provider'
import { askAppServer } from './app-server'
import { commandsWith, skillListSchema } from './commands'

const modelSchema = z.object({
  id: z.string(),
  displayName: z.string().optional(),
  isDefault: z.boolean().optional(),
  supportedReasoningEfforts: z.array(z.object({ reasoningEffort: z.string() })).optional(),
})

export const modelListSchema = z.object({ data: z.array(modelSchema) })

export const listedModels = ({ data }: z.infer<typeof modelListSchema>): ProviderContext['models'] =>
  data.map(({ id, displayName, supportedReasoningEfforts: efforts }) => ({
    id,
    name: displayName,
    reasoning: efforts?.map(({ reasoningEffort }) => reasoningEffort),
  }))

export function probeCodex({ installation, cwd, env }: ProbeRequest): Promise<ProviderContext> {
  return askAppServer(installation, { cwd: homedir(), env }, async (call) => {
    const listed = await call('model/list', { limit: 200 }, modelListSchema)
    if (!listed) throw new Error('it refused to list them')
    const account = await call(
      'account/read',
      {},
      z.object({ account: z.object({}).nullish(), requiresOpenaiAuth: z.boolean() }),
    )
    const settings = await call(
      'config/read',
      { cwd },
      z.object({ config: z.object({ model: z.string().nullish() }) }),
    )
    const skills = await call('skills/list', { cwds: [cwd] }, skillListSchema)
    return {
      commands: commandsWith(skills ?? []),
      models: listedModels(listed),
      defaultModel: settings?.config.model ?? listed.data.find(({ isDefault }) => isDefault)?.id,
      // A provider of the user's own needs no account.
      signedIn: account && (Boolean(account.account) || !account.requiresOpenaiAuth),
    }
  })
}
