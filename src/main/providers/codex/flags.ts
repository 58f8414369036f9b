import { option } from '../provider'
import type { LaunchRequest } from '../provider'

/** A JSON string or list is also a TOML one. */
export const toml = JSON.stringify
/** Waiting for another agent takes longer than Codex allows a tool by default. */
const TOOL_TIMEOUT_SECONDS = 3600

export const POLICIES: Record<string, { sandbox: string; approvalPolicy: string }> = {
  ask: { sandbox: 'read-only', approvalPolicy: 'on-request' },
  edit: { sandbox: 'workspace-write', approvalPolicy: 'on-request' },
  bypass: { sandbox: 'danger-full-access', approvalPolicy: 'never' },
}

/** What both modes pass. */
export function commonFlags({ reasoning, mcp }: Pick<LaunchRequest, 'reasoning' | 'mcp'>): string[] {
  const env = Object.entries(mcp?.env ?? {}).map(([name, value]) => `${name}=${toml(value)}`)
  const server =
    mcp &&
    `{command=${toml(mcp.command)},args=${toml(mcp.args)},env={${env.join(',')}},tool_timeout_sec=${TOOL_TIMEOUT_SECONDS}}`
  return [
    ...option('-c', reasoning && `model_reasoning_effort=${toml(reasoning)}`),
    ...option('-c', server && `mcp_servers.muster=${server}`),
  ]
}
