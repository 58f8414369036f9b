import type { Permissions } from '@shared/settings'
import { joinedOption, option } from '../provider'
import type { BaseRequest } from '../base-request'
import { transcriptOf } from './stored'

export const PERMISSION_MODES: Record<Exclude<Permissions, 'sandboxed'>, string> = {
  ask: 'default',
  edit: 'acceptEdits',
  plan: 'plan',
  bypass: 'bypassPermissions',
}

/** Modes that Muster has no name of its own for. */
export const OWN_MODES = [
  { id: 'auto', name: 'Auto' },
  { id: 'dontAsk', name: 'Don’t ask' },
]

export const STREAM_FLAGS = [
  '-p',
  '--verbose',
  '--input-format',
  'stream-json',
  '--output-format',
  'stream-json',
]

/** The stored conversation that a launch begins with: its own, or the one that it is a fork of. */
export const sourceOf = ({ resume, forkedFrom, env }: BaseRequest): string | undefined =>
  transcriptOf(resume, env) ? resume : forkedFrom

/** What both modes pass. */
export function commonFlags(request: BaseRequest): string[] {
  const { resume, model, reasoning, mcp, args, project } = request
  const source = sourceOf(request)
  return [
    // Joined, because this flag takes every word that follows it.
    ...joinedOption('--mcp-config', mcp && JSON.stringify({ mcpServers: { muster: mcp } })),
    // A task has a checkout already, and work in another would be missing from its review. This adds to the user's own list.
    ...joinedOption('--disallowedTools', project && 'EnterWorktree'),
    // Its trust in the project would extend to the hooks and servers that a fork names.
    ...option('--setting-sources', project?.isUnread ? 'user' : undefined),
    ...option('--resume', source),
    ...(source && source !== resume ? ['--fork-session'] : []),
    ...option('--model', model),
    ...option('--effort', reasoning),
    ...args,
    ...option('--permission-mode', OWN_MODES.find(({ id }) => id === request.permissions)?.id),
  ]
}
