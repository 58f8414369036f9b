import { homedir } from 'node:os'
import { z } from 'zod'
import { exchangeLines } from '../json-lines'
import type { Installation } from '../provider'

const EVENTS = [
  'UserPromptSubmit',
  'PreToolUse',
  'PermissionRequest',
  'PostToolUse',
  'Stop',
  'Interrupt',
  'SubagentStart',
  'SubagentStop',
]
/** The most that Codex allows an Interrupt hook. */
const HOOK_TIMEOUT_SECONDS = 3
const LIST_TIMEOUT_MS = 10_000

const hookSchema = z.object({
  key: z.string(),
  source: z.string(),
  command: z.string().nullish(),
  currentHash: z.string(),
})
const replySchema = z.object({
  id: z.literal('hooks'),
  result: z.object({ data: z.array(z.object({ hooks: z.array(hookSchema) })) }).optional(),
})

/** A JSON string is also a TOML string. */
const toml = JSON.stringify

/**
 * Flags that add Muster's hooks to one launch. Codex stops at start-up for hooks it does not trust, and
 * saves the answer in the user's config; so it is asked for their hashes, which are then trusted by flag.
 */
export async function hookFlags({ executable, processes, hookCommand }: Installation): Promise<string[]> {
  const handler = `[{hooks=[{type="command",command=${toml(hookCommand)},timeout=${HOOK_TIMEOUT_SECONDS}}]}]`
  const flags = EVENTS.flatMap((event) => ['-c', `hooks.${event}=${handler}`])
  const server = await processes.start({
    label: 'codex-hooks',
    command: [executable, ...flags, 'app-server'],
    cwd: homedir(),
    lifetime: 'session',
  })
  try {
    const requests = [
      {
        id: 0,
        method: 'initialize',
        params: { clientInfo: { name: 'muster', version: '1' }, capabilities: { experimentalApi: true } },
      },
      { method: 'initialized' },
      { id: 'hooks', method: 'hooks/list', params: {} },
    ]
    const { result } = await exchangeLines(
      server,
      requests,
      (line) => replySchema.safeParse(line).data,
      LIST_TIMEOUT_MS,
    )
    const trusted = (result?.data[0]?.hooks ?? [])
      .filter(({ source, command }) => source === 'sessionFlags' && command === hookCommand)
      .map(({ key, currentHash }) => `${toml(key)}={trusted_hash=${toml(currentHash)}}`)
    return trusted.length > 0 ? [...flags, '-c', `hooks.state={${trusted.join(',')}}`] : []
  } finally {
    void server.stop()
  }
}
