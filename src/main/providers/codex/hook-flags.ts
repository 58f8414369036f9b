import { homedir } from 'node:os'
import { z } from 'zod'
import { PROMPT_HOOK_SECONDS } from '../hook-events'
import type { Installation } from '../installation'
import { askAppServer } from './app-server'
import { toml } from './flags'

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

const hookSchema = z.object({
  key: z.string(),
  source: z.string(),
  command: z.string().nullish(),
  currentHash: z.string(),
})
const listSchema = z.object({ data: z.array(z.object({ hooks: z.array(hookSchema) })) })

/**
 * Flags that add Muster's hooks to one launch. Codex stops at start-up for hooks it does not trust, and
 * saves the answer in the user's config; so it is asked for their hashes, which are then trusted by flag.
 */
export async function hookFlags(installation: Installation): Promise<string[]> {
  const { hookCommand } = installation
  const handler = (event: string): string =>
    `[{hooks=[{type="command",command=${toml(hookCommand)},timeout=${event === 'UserPromptSubmit' ? PROMPT_HOOK_SECONDS : HOOK_TIMEOUT_SECONDS}}]}]`
  const flags = EVENTS.flatMap((event) => ['-c', `hooks.${event}=${handler(event)}`])
  const listed = await askAppServer(installation, { flags, cwd: homedir() }, (call) =>
    call('hooks/list', {}, listSchema),
  )
  const trusted = (listed?.data[0]?.hooks ?? [])
    .filter(({ source, command }) => source === 'sessionFlags' && command === hookCommand)
    .map(({ key, currentHash }) => `${toml(key)}={trusted_hash=${toml(currentHash)}}`)
  return trusted.length > 0 ? [...flags, '-c', `hooks.state={${trusted.join(',')}}`] : []
}
