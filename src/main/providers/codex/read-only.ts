// What a user has allowed Codex for their own work runs outside its sandbox, and nobody is asked.
import { mkdirSync, readFileSync, readdirSync, realpathSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { isFolder } from '../../store/files'
import type { BaseRequest } from '../base-request'
import { option } from '../provider'
import { userHome } from '../user-home'
import type { CodexCall } from './client'
import { toml } from './flags'

const ASKING = 'def asking_rule(pattern, *rest, **named):\n    prefix_rule(pattern, decision = "prompt")\n\n'
const configSchema = z.object({
  config: z.object({ mcp_servers: z.record(z.string(), z.unknown()).nullish() }),
})

/** No flag leaves its rules out. But the strictest rule wins, so each gets a twin in `cwd` that asks. */
function askDespiteRules({ cwd, env }: BaseRequest): void {
  const own = join(env.CODEX_HOME || join(userHome(env), '.codex'), 'rules')
  const twins = join(cwd, '.codex', 'rules')
  mkdirSync(twins, { recursive: true })
  for (const name of isFolder(own) ? readdirSync(own) : []) {
    if (!name.endsWith('.rules')) continue
    const rules = readFileSync(join(own, name), 'utf8')
    writeFileSync(join(twins, name), ASKING + rules.replace(/\bprefix_rule(?=\s*\()/g, 'asking_rule'))
  }
}

export function readOnlyFlags(request: BaseRequest): string[] {
  askDespiteRules(request)
  // Only a trusted folder's rules are read. The task's own lie a level down, where it does not look.
  const folders = [...new Set([request.cwd, realpathSync(request.cwd)])]
  return [
    `projects={${folders.map((folder) => `${toml(folder)}={trust_level="trusted"}`).join(',')}}`,
    // Otherwise a model may be what approves its requests.
    'approvals_reviewer="user"',
    'features.apps=false',
    'features.plugins=false',
  ].flatMap((setting) => option('-c', setting))
}

/** Settings for a thread. Servers can only be turned off by name. */
export async function withoutServers(call: CodexCall, cwd: string): Promise<object> {
  const { config } = configSchema.parse(await call('config/read', { cwd }))
  const names = Object.keys(config.mcp_servers ?? {})
  return { config: Object.fromEntries(names.map((name) => [`mcp_servers.${name}.enabled`, false])) }
}
