import { join } from 'node:path'
import { parse } from 'jsonc-parser'
import { z } from 'zod'
import type { Unsubscribe } from '@shared/emitter'
import { LIMITS } from '@shared/limits'
import type { Companion } from '../../processes/companion'
import type { Environment } from '../../processes/environment'
import { LineSplitter } from '../../processes/lines'
import { startAcp } from '../acp'
import { unlessSlow } from '../patience'
import { ESCAPE_KEY, joinedOption, option } from '../provider'
import type { Launch, LaunchRequest, Provider } from '../provider'
import { userHome } from '../user-home'
import { followVersion1, followVersion2, freePort } from './follow'
import { newPassword, post } from './http'
import type { Server } from './http'
import { readInputBox } from './input-box'
import { probeOpenCode } from './probe'
import { withOnlyReading } from './read-only'
import { openCodeTranscripts } from './transcript'

const SERVER_PATIENCE_MS = 10_000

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
  const { resume, fork, model, args, prompt, ask } = request
  const port = await freePort()
  const { password, env } = newPassword()
  return {
    args: [
      '--hostname',
      '127.0.0.1',
      '--port',
      String(port),
      ...option('--session', resume),
      ...(fork ? ['--session', fork, '--fork'] : []),
      ...option('--model', model),
      ...args,
      ...joinedOption('--prompt', prompt),
    ],
    env: { ...env, ...withConfig(request) },
    // Until the mark under a reply is drawn, its input box belongs to a new conversation.
    showsWhenLoaded: resume || fork ? /▣/ : undefined,
    follow: (report) => followVersion1({ url: `http://127.0.0.1:${port}`, password }, report, ask),
  }
}

/** The address that a version 2 server prints when it is ready. */
function addressOf({ stdout }: Companion): Promise<string> {
  return new Promise((resolve, reject) => {
    const lines = new LineSplitter(LIMITS.messageBytes, (line) => {
      const url = /"url":\s*"(http:\/\/127\.0\.0\.1:\d+)/.exec(line)?.[1]
      if (url) resolve(url)
    })
    stdout
      .on('data', (chunk: Buffer) => lines.push(chunk))
      .on('close', () => reject(new Error('It has exited.')))
  })
}

async function forkSession(server: Server, id: string): Promise<string> {
  const answer = await post(server, `/api/session/${encodeURIComponent(id)}/fork`, {})
  const forked = z.object({ data: z.object({ id: z.string() }) }).safeParse(parse(answer)).data
  if (!forked) throw new Error('its server refused to fork the conversation')
  return forked.data.id
}

/**
 * Left alone, version 2 starts a shared service that outlives the pane and carries on with its turn. It gets a
 * server of Muster's instead, through which its requests can be answered, or failing that a private one.
 */
async function launchVersion2(request: LaunchRequest): Promise<Launch> {
  const { resume, fork, model, args, prompt, ask } = request
  const own = [...option('--session', resume), ...args, ...joinedOption('--prompt', prompt)]
  // It has no flag for the model.
  const config = withConfig(request, model)
  if (!fork && args.some((arg) => /^--(server|standalone)\b/.test(arg))) return { args: own, env: config }

  const { password, env: secret } = newPassword()
  const env = { ...config, ...secret }
  const server = request.startCompanion(['serve', '--stdio', '--port', '0'], env)
  const url = await unlessSlow<string | undefined>(addressOf(server), SERVER_PATIENCE_MS, undefined)
  if (url) {
    const conversationId =
      fork && (await forkSession({ url, password, signal: AbortSignal.timeout(SERVER_PATIENCE_MS) }, fork))
    const follow = (): Unsubscribe => followVersion2({ url, password }, ask)
    return {
      args: ['--server', url, ...option('--session', conversationId), ...own],
      env,
      conversationId,
      follow,
    }
  }
  server.dismiss()
  if (fork) throw new Error('its server, which makes the fork, did not start')
  return { args: ['--standalone', ...own], env: config }
}

export const opencode: Provider = {
  id: 'opencode',
  name: 'OpenCode',
  kind: 'agent',
  command: 'opencode',
  install: 'npm install -g opencode-ai',
  oldestTested: '1.19.5',
  signIn: 'opencode auth login',
  markers: ['OPENCODE', 'OPENCODE_PID'],
  permissions: { bypass: ['--auto'] },
  interruptKeys: [ESCAPE_KEY, ESCAPE_KEY],
  screen: [],
  readInput: readInputBox,
  namesConversationInRecords: true,

  // A resumed conversation keeps its own model, whatever the launch asks for.
  terminalCapabilities: ['clear', 'compact', 'switchMode'],
  // In this mode version 1 also opens its HTTP server, which must not be left without a password.
  chat: {
    capabilities: ['switchMode'],
    start: (request) => startAcp(request, { args: ['acp', ...request.args], env: newPassword().env }),
  },

  readOnly: { env: withOnlyReading },
  transcripts: openCodeTranscripts,
  probe: probeOpenCode,
  configFiles: (env, cwd) =>
    [
      join(env.XDG_CONFIG_HOME || join(userHome(env), '.config'), 'opencode'),
      cwd,
      join(cwd, '.opencode'),
    ].flatMap((folder) =>
      ['opencode.json', 'opencode.jsonc', 'agent', 'agents'].map((name) => join(folder, name)),
    ),

  // Two incompatible majors install the same command, so this is the one fact that a launch must wait for.
  launch: async (request) =>
    parseInt(await request.installation.version()) >= 2 ? launchVersion2(request) : launchVersion1(request),
}
