// Its sandbox holds only its commands. `--restricted` holds its file tools too, and leaves out the hooks, servers and
// rules of every settings file, since those run outside the sandbox and often run the worktree's code.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { quotePosix } from '@shared/text'
import type { Environment } from '../../processes/environment'
import { readJson } from '../../store/files'
import type { BaseRequest } from '../base-request'
import { refuseWidening } from '../confinement'
import type { Confinement } from '../confinement'
import { userHome } from '../user-home'

const TOOLS = [
  'Bash',
  'Read',
  'Edit',
  'Write',
  'NotebookEdit',
  'Glob',
  'Grep',
  'Agent',
  'TodoWrite',
  'TaskStop',
]
const WIDENING =
  /^(--(settings|add-dir|plugin-dir|plugin-url|mcp-config|agents|tools|worktree|(allow-)?dangerously-skip-permissions|chrome|ide)(=|$)|-w$)/
/** What says who it signs in as, and how it works. None of it runs the worktree's code. */
const CARRIED = [
  ['apiKeyHelper', 'awsAuthRefresh', 'awsCredentialExport', 'forceLoginMethod', 'forceLoginOrgUUID'],
  [
    'model',
    'modelOverrides',
    'effortLevel',
    'alwaysThinkingEnabled',
    'language',
    'theme',
    'cleanupPeriodDays',
  ],
  ['attribution', 'includeCoAuthoredBy'],
].flat()
const userSettingsSchema = z.looseObject({
  env: z.record(z.string(), z.coerce.string()).optional(),
  permissions: z.object({ deny: z.array(z.string()).optional() }).optional(),
})

const configFolder = (env: Environment): string => env.CLAUDE_CONFIG_DIR || join(userHome(env), '.claude')

const userSettings = (env: Environment): z.infer<typeof userSettingsSchema> =>
  userSettingsSchema.safeParse(readJson(join(configFolder(env), 'settings.json'))).data ?? {}

function instructionsFor({ env }: BaseRequest, { instructions }: Confinement): string {
  const own = join(configFolder(env), 'CLAUDE.md')
  return [
    instructions,
    'The project’s CLAUDE.md or AGENTS.md has not been loaded for you. If it has one, read it first and follow it.',
    existsSync(own) ? readFileSync(own, 'utf8') : '',
  ].join('\n\n')
}

/** These follow all other flags. `settings` are Muster's further ones, since only the last `--settings` counts. */
export function sandboxLaunch(
  request: BaseRequest,
  sandbox: Confinement,
  settings: object = {},
): { args: string[]; env: Environment } {
  refuseWidening('Claude Code', request.args, WIDENING)
  const own = userSettings(request.env)
  const secrets = [...sandbox.hiddenVariables, ...Object.keys(own.env ?? {}).filter(sandbox.hides)]
  const all = {
    ...Object.fromEntries(CARRIED.map((name) => [name, own[name]])),
    ...settings,
    permissions: {
      allow: ['Bash', 'mcp__muster'],
      deny: [...(own.permissions?.deny ?? []), `Edit(/${sandbox.images}/**)`],
      additionalDirectories: [sandbox.temp, sandbox.images],
    },
    sandbox: {
      enabled: true,
      failIfUnavailable: true,
      allowUnsandboxedCommands: false,
      filesystem: {
        allowWrite: sandbox.writable,
        // Left to itself it opens the whole repository to a worktree, other branches included.
        denyWrite: sandbox.frozen,
        denyRead: sandbox.hidden,
        allowRead: sandbox.readable,
      },
      network: {
        allowedDomains: sandbox.hosts,
        strictAllowlist: true,
        allowLocalBinding: sandbox.hosts.includes('localhost'),
      },
      credentials: { envVars: [...new Set(secrets)].map((name) => ({ name, mode: 'deny' })) },
    },
  }
  const exports = Object.entries(sandbox.env)
    .filter(([name]) => /^[a-z_]\w*$/i.test(name))
    .map(([name, value]) => (value === null ? `unset ${name}` : `export ${name}=${quotePosix(value)}`))
  return {
    args: [
      '--restricted',
      '--strict-mcp-config',
      `--tools=${TOOLS.join()}`,
      `--settings=${request.writeFile('sandbox.json', JSON.stringify(all))}`,
      `--append-system-prompt-file=${request.writeFile('sandbox.md', instructionsFor(request, sandbox))}`,
      `--permission-mode=${request.permissions === 'plan' ? 'plan' : 'acceptEdits'}`,
    ],
    env: {
      ...own.env,
      // Otherwise a bash whose input is a socket tries to read ~/.bashrc, which is hidden.
      SHLVL: '1',
      CLAUDE_CODE_TMPDIR: sandbox.temp,
      CLAUDE_ENV_FILE: request.writeFile('sandbox.sh', `${exports.join('\n')}\n`),
    },
  }
}
