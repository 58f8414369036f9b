import { homedir } from 'node:os'
import { join } from 'node:path'
import { parse } from 'jsonc-parser'
import type { Environment } from '../../processes/environment'
import { startAcp } from '../acp'
import { ESCAPE_KEY, joinedOption, option } from '../provider'
import type { Launch, LaunchRequest, Provider } from '../provider'
import { followServer, freePort } from './follow'
import { newPassword } from './http'
import { readInputBox } from './input-box'
import { probeOpenCode } from './probe'

/** Adds to the config that it reads from its environment. */
function withConfig({ env, mcp }: LaunchRequest, model?: string): Environment | undefined {
  if (!mcp && !model) return undefined
  const own = parse(env.OPENCODE_CONFIG_CONTENT ?? '{}') as { mcp?: object } | undefined
  const muster = mcp && { type: 'local', command: [mcp.command, ...mcp.args], environment: mcp.env }
  const config = { ...own, ...(model && { model }), ...(muster && { mcp: { ...own?.mcp, muster } }) }
  return { OPENCODE_CONFIG_CONTENT: JSON.stringify(config) }
}

/** Version 1 tells its state only over HTTP, so its pane gets a port and a password of its own. */
async function launchVersion1(request: LaunchRequest): Promise<Launch> {
  const { resume, model, args, prompt, ask } = request
  const port = await freePort()
  const { password, env } = newPassword()
  return {
    args: [
      '--hostname',
      '127.0.0.1',
      '--port',
      String(port),
      ...option('--session', resume),
      ...option('--model', model),
      ...args,
      ...joinedOption('--prompt', prompt),
    ],
    env: { ...env, ...withConfig(request) },
    follow: (report) => followServer(`http://127.0.0.1:${port}`, password, report, ask),
  }
}

/** Without `--standalone`, version 2 starts a shared service that outlives the pane and carries on with its turn. */
function launchVersion2(request: LaunchRequest): Launch {
  const { resume, model, args, prompt } = request
  const hasOwnServer = args.some((arg) => /^--(server|standalone)\b/.test(arg))
  return {
    args: [
      ...(hasOwnServer ? [] : ['--standalone']),
      ...option('--session', resume),
      ...args,
      ...joinedOption('--prompt', prompt),
    ],
    // It has no flag for the model.
    env: withConfig(request, model),
  }
}

export const opencode: Provider = {
  id: 'opencode',
  name: 'OpenCode',
  kind: 'agent',
  command: 'opencode',
  install: 'npm install -g opencode-ai',
  signIn: 'opencode auth login',
  markers: ['OPENCODE', 'OPENCODE_PID'],
  permissions: { bypass: ['--auto'] },
  interruptKeys: [ESCAPE_KEY, ESCAPE_KEY],
  screen: [],
  readInput: readInputBox,
  namesConversationInRecords: true,

  terminalCapabilities: ['model', 'clear', 'compact', 'switchMode'],
  // In this mode version 1 also opens its HTTP server, which must not be left without a password.
  chat: {
    capabilities: ['switchMode'],
    start: (request) => startAcp(request, { args: ['acp', ...request.args], env: newPassword().env }),
  },

  probe: probeOpenCode,
  configFiles: (env, cwd) =>
    [
      join(env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'opencode'),
      cwd,
      join(cwd, '.opencode'),
    ].flatMap((folder) =>
      ['opencode.json', 'opencode.jsonc', 'agent', 'agents'].map((name) => join(folder, name)),
    ),

  // Two incompatible majors install the same command, so this is the one fact that a launch must wait for.
  launch: async (request) =>
    parseInt(await request.installation.version()) >= 2 ? launchVersion2(request) : launchVersion1(request),
}
