import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import type { Environment } from '../../processes/environment'
import { startAcp } from '../acp'
import type { BaseRequest } from '../base-request'
import { readHookEvents } from '../hook-events'
import type { InputBox } from '../input-box'
import { ESCAPE_KEY, LATEST_CONVERSATION, joinedOption, option } from '../provider'
import type { LaunchRequest, Provider } from '../provider'
import { dialogWithFooter } from '../screen-rules'
import { readingFrom } from '../signals'
import { readEvents } from './events'
import { eventsFile, heldBy, isStored, latestIn } from './stored'

const MODES = 'https://agentclientprotocol.com/protocol/session-modes'
const LOG_LAG_MS = 2000
const LOG_LOOK_MS = 50

const conversationOf = ({
  resume,
  cwd,
  env,
}: Pick<BaseRequest, 'resume' | 'cwd' | 'env'>): string | undefined =>
  resume === LATEST_CONVERSATION ? latestIn(cwd, env) : resume

/** Its log is only read after output, so these mark the edges of a turn that is shorter than that takes. */
function hookPlugin(request: LaunchRequest): string {
  const run = [{ hooks: [{ type: 'command', command: request.installation.hookCommand }] }]
  request.writeFile(
    'plugin/hooks/hooks.json',
    JSON.stringify({ hooks: { UserPromptSubmit: run, Stop: run } }),
  )
  return join(request.writeFile('plugin/plugin.json', JSON.stringify({ name: 'muster' })), '..')
}

/** Over ACP an API error is a reply like any other, and only its log tells them apart. */
async function loggedFailure(id: string, env: Environment): Promise<string | undefined> {
  for (let waited = 0; waited < LOG_LAG_MS; waited += LOG_LOOK_MS) {
    const { outcome, detail } = readEvents(eventsFile(id, env)) ?? {}
    if (outcome) return outcome === 'failed' ? detail : undefined
    await delay(LOG_LOOK_MS)
  }
  return undefined
}

function readInput(screen: string): InputBox {
  const inside = /^╻▄+\n((?:┃.*\n)+)╹▀+(?:\n.*){0,4}$(?![^])/m.exec(screen.trimEnd())?.[1]
  if (inside === undefined) return undefined
  return /[^┃\s]/.test(inside) ? 'draft' : 'empty'
}

export const copilot: Provider = {
  id: 'copilot',
  name: 'Copilot CLI',
  kind: 'agent',
  command: 'copilot',
  install: 'npm install -g @github/copilot',
  oldestTested: '1.0.102',
  signIn: 'copilot login',
  isReplaceable: true,
  permissions: { ask: [], plan: ['--plan'], bypass: ['--allow-all'] },
  // Its plan mode runs whatever the user has allowed.
  readOnly: {
    args: () => [
      '--available-tools=view,grep,rg,glob',
      '--deny-tool=shell',
      '--deny-tool=write',
      '--disable-builtin-mcps',
    ],
  },
  interruptKeys: [ESCAPE_KEY, ESCAPE_KEY],
  screen: [
    {
      means: 'dialog',
      pattern: /Do you trust the files in this folder[^╰]*╰─+╯$/,
      label: 'Trust this folder?',
    },
    dialogWithFooter(/esc (?:to )?cancel/),
  ],

  readInput,
  readStatus(query) {
    const { env, notBefore } = query
    const id = heldBy(query)
    if (!id) return []
    return [
      { type: 'conversation', id },
      readingFrom('status-file', readEvents(eventsFile(id, env), notBefore) ?? null),
    ]
  },
  readHooks: readHookEvents,
  terminalCapabilities: ['model', 'permissions', 'clear', 'switchMode'],
  chat: {
    capabilities: ['switchMode'],
    start(request) {
      const { env, model, args, replay } = request
      const id = conversationOf(request)
      // A pane has an id before its first prompt, and nothing is lost with that one.
      const resume = id && replay && !isStored(id, env) ? undefined : id
      return startAcp(
        { ...request, resume },
        {
          args: ['--acp', ...option('--model', model), ...args],
          modes: {
            [`${MODES}#agent`]: 'ask',
            [`${MODES}#plan`]: 'plan',
            [`${MODES}#autopilot`]: 'autopilot',
          },
          takesModelAtStart: true,
          usage: 'since-start',
          spokenNotice: /^Info: (Disabled tools|Unknown tool name)/,
          spokenFailure: { pattern: /^Error: /, confirm: (sessionId) => loggedFailure(sessionId, env) },
        },
      )
    },
  },

  async launch(request) {
    const { model, args, prompt } = request
    const choosesItsOwn = args.some((arg) => /^(-r|--resume|--continue|--session-id|--connect)\b/.test(arg))
    const conversationId = choosesItsOwn ? undefined : (conversationOf(request) ?? randomUUID())
    return {
      conversationId,
      args: [
        ...joinedOption('--session-id', conversationId),
        ...option('--plugin-dir', hookPlugin(request)),
        ...option('--model', model),
        ...args,
        ...joinedOption('--interactive', prompt),
      ],
    }
  },
}
