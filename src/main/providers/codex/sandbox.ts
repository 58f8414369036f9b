// A permission profile holds its commands and its edits. Its hooks and servers run outside that, and so are turned off.
import { z } from 'zod'
import { MusterError } from '@shared/errors'
import type { BaseRequest } from '../base-request'
import { refuseWidening } from '../confinement'
import type { Confinement } from '../confinement'
import { askAppServer } from './app-server'
import { toml } from './flags'

export const PROFILE = 'muster-sandbox'

/** What it shows for a folder that it has been told not to trust. */
export const UNTRUSTED_NOTICE = /^› 1\. Open (restricted|existing task)\n.*\n+ *enter continue.*\s*$(?![^])/m

const WIDENING =
  /^(--(sandbox|ask-for-approval|add-dir|cd|full-auto|yolo|approve-for-me|search|trust|remote|cloud|worktree|enable|dangerously-[\w-]+)(=|$)|-[saC]|(-c|--config=)?(sandbox_|(default_)?permissions))/
const OFF = [
  'apps',
  'plugins',
  'browser_use',
  'computer_use',
  'shell_snapshot',
  'skill_mcp_dependency_install',
]

const configSchema = z.object({
  config: z.object({
    mcp_servers: z.record(z.string(), z.unknown()).nullish(),
    developer_instructions: z.string().nullish(),
    model_providers: z.record(z.string(), z.object({ env_key: z.string().nullish() })).nullish(),
  }),
})
const hooksSchema = z.object({ data: z.array(z.object({ hooks: z.array(z.object({ key: z.string() })) })) })

const table = (entries: [string, string][]): string =>
  `{${entries.map(([key, value]) => `${toml(key)}=${value}`).join(',')}}`
const each = (keys: string[], value: string): [string, string][] => keys.map((key) => [key, value])

function profileOf({ writable, frozen, hidden, readable, hosts }: Confinement): string {
  const paths = new Map([
    ...each([':root', ...readable, ...frozen], '"read"'),
    ...each(hidden, '"deny"'),
    ...each(writable, '"write"'),
  ])
  // It takes no port.
  const domains = table(each([...new Set(hosts.map((host) => host.replace(/:\d+$/, '')))], '"allow"'))
  return `{filesystem=${table([...paths])},network={enabled=true,domains=${domains}}}`
}

/** `flags` are Muster's others, which may set `hooks.state` too. All of these follow the user's own arguments. */
export async function sandboxFlags(
  { installation, cwd, env, args, project, mcp }: BaseRequest,
  sandbox: Confinement,
  flags: string[] = [],
): Promise<string[]> {
  refuseWidening('Codex', args, WIDENING)
  // Otherwise it would take servers and hooks from a file that the sandbox can write.
  const folders = new Set([cwd, ...sandbox.writable, project?.path ?? cwd])
  const untrusted = `projects=${table(each([...folders], '{trust_level="untrusted"}'))}`
  const own = await askAppServer(
    installation,
    { flags: [...args, '-c', untrusted], cwd, env },
    async (call) => ({
      config: (await call('config/read', { cwd }, configSchema))?.config,
      hooks: await call('hooks/list', { cwds: [cwd] }, hooksSchema),
    }),
  )
  if (!own.config || !own.hooks)
    throw new MusterError(
      'unsupported',
      'Codex did not list its servers and hooks, so it cannot be sandboxed.',
    )

  const servers = Object.keys(own.config.mcp_servers ?? {}).filter((name) => !(mcp && name === 'muster'))
  const ours = flags.flatMap((flag) => /^mcp_servers\.muster=\{(.*)\}$/.exec(flag)?.[1] ?? [])
  const keys = own.hooks.data.flatMap(({ hooks }) => hooks.map(({ key }) => `${toml(key)}={enabled=false}`))
  const trusted = flags.flatMap((flag) => /^hooks\.state=\{(.*)\}$/.exec(flag)?.[1] ?? [])
  const changes = Object.entries(sandbox.env)
  const hiddenVariables = [
    ...sandbox.hiddenVariables,
    ...Object.values(own.config.model_providers ?? {}).flatMap(({ env_key: name }) => name ?? []),
    ...changes.flatMap(([name, value]) => (value === null ? name : [])),
  ]
  const set = changes.flatMap(([name, value]) => (value === null ? [] : each([name], toml(value))))
  const instructions = [
    sandbox.instructions,
    'The project’s AGENTS.md has not been loaded for you. If it has one, read it first and follow it.',
    own.config.developer_instructions ?? '',
  ]
  return [
    untrusted,
    `default_permissions=${toml(PROFILE)}`,
    `permissions.${PROFILE}=${profileOf(sandbox)}`,
    // Without it, the hosts are not enforced.
    'features.network_proxy=true',
    'approval_policy="never"',
    'web_search="disabled"',
    'notify=[]',
    // A login shell sets the PATH anew, and the sandbox's git would not be found.
    'allow_login_shell=false',
    `shell_environment_policy={exclude=${toml(hiddenVariables)},set=${table(set)}}`,
    `developer_instructions=${toml(instructions.join('\n\n').trim())}`,
    `hooks.state={${[...trusted, ...keys].join()}}`,
    `mcp_servers=${table([
      ...each(servers, '{enabled=false}'),
      ...ours.flatMap((server) => each(['muster'], `{${server},default_tools_approval_mode="approve"}`)),
    ])}`,
    ...OFF.map((feature) => `features.${feature}=false`),
  ].flatMap((setting) => ['-c', setting])
}
