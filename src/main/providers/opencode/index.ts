import { homedir } from 'node:os'
import { join } from 'node:path'
import { parse } from 'jsonc-parser'
import { ESCAPE_KEY, joinedOption, option } from '../provider'
import type { Launch, LaunchRequest, Provider } from '../provider'
import { followServer, freePort } from './follow'
import { newPassword } from './http'
import { readInputBox } from './input-box'
import { probeOpenCode } from './probe'

/** Version 1 tells its state only over HTTP, so its pane gets a port and a password of its own. */
async function launchVersion1({ resume, model, args, prompt }: LaunchRequest): Promise<Launch> {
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
    env,
    follow: (report) => followServer(`http://127.0.0.1:${port}`, password, report),
  }
}

/** Without `--standalone`, version 2 starts a shared service that outlives the pane and carries on with its turn. */
function launchVersion2({ resume, model, args, prompt, env }: LaunchRequest): Launch {
  const hasOwnServer = args.some((arg) => /^--(server|standalone)\b/.test(arg))
  // It has no flag for the model.
  const config = model && { ...(parse(env.OPENCODE_CONFIG_CONTENT ?? '{}') as object), model }
  return {
    args: [
      ...(hasOwnServer ? [] : ['--standalone']),
      ...option('--session', resume),
      ...args,
      ...joinedOption('--prompt', prompt),
    ],
    env: config ? { OPENCODE_CONFIG_CONTENT: JSON.stringify(config) } : undefined,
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
