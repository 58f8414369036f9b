import type { Permissions } from '@shared/settings'
import { joinedOption, option } from '../provider'
import type { BaseRequest } from '../base-request'
import { transcriptOf } from './stored'

export const PERMISSION_MODES: Record<Permissions, string> = {
  ask: 'default',
  edit: 'acceptEdits',
  plan: 'plan',
  bypass: 'bypassPermissions',
}

export const STREAM_FLAGS = [
  '-p',
  '--verbose',
  '--input-format',
  'stream-json',
  '--output-format',
  'stream-json',
]

/** What both modes pass. */
export function commonFlags(request: BaseRequest): string[] {
  const { resume, fork, model, reasoning, mcp, args, env, project } = request
  return [
    // Joined, because this flag takes every word that follows it.
    ...joinedOption('--mcp-config', mcp && JSON.stringify({ mcpServers: { muster: mcp } })),
    // A task has a checkout already, and work in another would be missing from its review. This adds to the user's own list.
    ...joinedOption('--disallowedTools', project && 'EnterWorktree'),
    // Its trust in the project would extend to the hooks and servers that a fork names.
    ...option('--setting-sources', project?.isUnread ? 'user' : undefined),
    ...option('--resume', transcriptOf(resume, env) && resume),
    ...(fork ? ['--resume', fork, '--fork-session'] : []),
    ...option('--model', model),
    ...option('--effort', reasoning),
    ...args,
  ]
}
