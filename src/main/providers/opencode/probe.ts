import { realpathSync } from 'node:fs'
import { setTimeout as delay } from 'node:timers/promises'
import { z } from 'zod'
import type { ProviderContext } from '@shared/model'
import { isFolder } from '../../store/files'
import { firstLine } from '../probe-output'
import { questionServer } from '../probe-server'
import type { ProbeRequest } from '../provider'
import { getJson, newPassword } from './http'
import type { Server } from './http'

const SETTLE_STEP_MS = 250
/** A list that is still empty after this many looks is taken to be empty. */
const LOOKS_WHILE_EMPTY = 24

/** A project's config names plugins and servers, which OpenCode runs without asking. */
const WITHOUT_PROJECT_CONFIG = { OPENCODE_DISABLE_PROJECT_CONFIG: '1' }

const modelRef = z
  .object({ providerID: z.string(), id: z.string().optional(), modelID: z.string().optional() })
  .transform(({ providerID, id, modelID }) => `${providerID}/${modelID ?? id}`)
const agentSchema = z.object({
  id: z.string().optional(),
  name: z.string(),
  mode: z.string(),
  hidden: z.boolean().nullish(),
  model: modelRef.nullish().catch(undefined),
})
const configSchema = z.object({
  model: z.string().optional().catch(undefined),
  default_agent: z.string().optional().catch(undefined),
})
const variantsSchema = z
  .union([
    z.array(z.object({ id: z.string() })).transform((all) => all.map(({ id }) => id)),
    z.record(z.string(), z.unknown()).transform(Object.keys),
  ])
  .optional()
  .catch(undefined)
const modelSchema = z.object({
  id: z.string(),
  providerID: z.string(),
  name: z.string().optional(),
  enabled: z.boolean().optional(),
  variants: variantsSchema,
})

interface Listing {
  folders: string[]
  models: z.infer<typeof modelSchema>[]
  agents: z.infer<typeof agentSchema>[]
  config: z.infer<typeof configSchema>
}

async function listVersion1(server: Server): Promise<Listing> {
  const [path, { providers }, agents, config] = await Promise.all([
    getJson(server, '/path', z.object({ directory: z.string() })),
    getJson(
      server,
      '/config/providers',
      z.object({ providers: z.array(z.object({ models: z.record(z.string(), modelSchema) })) }),
    ),
    getJson(server, '/agent', z.array(agentSchema)),
    getJson(server, '/config', configSchema),
  ])
  return {
    folders: [path.directory],
    models: providers.flatMap(({ models }) => Object.values(models)),
    agents,
    config,
  }
}

async function listVersion2(server: Server): Promise<Listing> {
  const located = <Data>(
    route: string,
    data: z.ZodType<Data>,
  ): Promise<{ location: { directory: string }; data: Data }> =>
    getJson(server, route, z.object({ location: z.object({ directory: z.string() }), data }))
  const [models, agents, fallback, sources] = await Promise.all([
    located('/api/model', z.array(modelSchema)),
    located('/api/agent', z.array(agentSchema)),
    located('/api/model/default', modelRef.nullish()),
    getJson(server, '/api/config', z.array(z.object({ info: configSchema.optional() }))),
  ])
  return {
    folders: [models, agents, fallback].map(({ location }) => location.directory),
    models: models.data.filter(({ enabled }) => enabled !== false),
    agents: agents.data,
    config: {
      model: fallback.data ?? undefined,
      default_agent: sources.findLast(({ info }) => info?.default_agent)?.info?.default_agent,
    },
  }
}

/** A server answers before it has loaded everything, so a list that began empty counts once it has stopped changing. */
async function settled(list: () => Promise<Listing>, signal: AbortSignal): Promise<Listing> {
  for (let looks = 1, previous = ''; ; looks++) {
    const listing = await list()
    const isEmpty = listing.models.length === 0 || listing.agents.length === 0
    if (isEmpty ? looks >= LOOKS_WHILE_EMPTY : looks === 1 || JSON.stringify(listing) === previous)
      return listing
    previous = JSON.stringify(listing)
    await delay(SETTLE_STEP_MS, undefined, { signal })
  }
}

export async function probeOpenCode({
  installation,
  cwd,
  env,
  isTrusted,
}: ProbeRequest): Promise<ProviderContext> {
  const list = parseInt(await installation.version()) >= 2 ? listVersion2 : listVersion1
  const { password, env: secrets } = newPassword()
  const command = [installation.executable, 'serve', '--hostname', '127.0.0.1', '--port', '0']

  const { folders, models, agents, config } = await questionServer(
    installation.processes,
    {
      command,
      cwd,
      env: { ...env, ...secrets, ...(!isTrusted && WITHOUT_PROJECT_CONFIG) },
      lifetime: 'one-shot',
    },
    async (child, signal) => {
      const address = await firstLine(child, (line) => /listening on (\S+)/.exec(line)?.[1])
      const url = /^http:\/\/127\.0\.0\.1:\d+(?=\/?$)/.exec(address)?.[0]
      if (!url) throw new Error('it listens somewhere other than 127.0.0.1')
      return settled(() => list({ url, password, signal }), signal)
    },
  )
  if (
    !folders.every((folder) => isFolder(folder) && realpathSync.native(folder) === realpathSync.native(cwd))
  ) {
    throw new Error('it answered about another folder')
  }

  const primaries = agents
    .filter(({ mode, hidden }) => mode !== 'subagent' && !hidden)
    .map((agent) => ({ ...agent, id: agent.id ?? agent.name }))
  const primary = primaries.find(({ id }) => id === (config.default_agent ?? 'build')) ?? primaries[0]
  return {
    models: models.map(({ providerID, id, name, variants }) => ({
      id: `${providerID}/${id}`,
      name,
      reasoning: variants,
    })),
    defaultModel: primary?.model ?? config.model,
    primaryAgent: primary?.id,
    signedIn: models.length > 0,
  }
}
