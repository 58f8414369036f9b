import { randomUUID } from 'node:crypto'
import { dirname } from 'node:path'
import { startAcp } from '../acp'
import type { BaseRequest } from '../base-request'
import { boxBetweenRules } from '../input-box'
import type { InputBox } from '../input-box'
import { ESCAPE_KEY, LATEST_CONVERSATION, joinedOption, option } from '../provider'
import type { Provider } from '../provider'
import { dialogWithFooter } from '../screen-rules'
import { heldBy, isStored, latestIn, showsStatusInTitle } from './stored'

const MODES = { default: 'ask', 'auto-edit': 'edit', plan: 'plan', yolo: 'bypass' }

const conversationOf = ({
  resume,
  cwd,
  env,
}: Pick<BaseRequest, 'resume' | 'cwd' | 'env'>): string | undefined =>
  resume === LATEST_CONVERSATION ? latestIn(cwd, env) : resume

/** A suggested prompt reads like a draft. Only a draft ends in a zero-width space, and only while the cursor is there. */
function readInput(screen: string): InputBox {
  const box = boxBetweenRules(screen, /^[>*][\s\u200b]*(Type your message.*)?$/)
  return box === 'draft' && boxBetweenRules(screen, /\u200b/) === 'draft' ? undefined : box
}

export const qwen: Provider = {
  id: 'qwen',
  name: 'Qwen Code',
  kind: 'agent',
  command: 'qwen',
  install: 'npm install -g @qwen-code/qwen-code',
  oldestTested: '0.24.4',
  signIn: 'qwen',
  isReplaceable: true,
  markers: ['QWEN_CODE', 'QWEN_CODE_NO_RELAUNCH'],
  permissions: Object.fromEntries(Object.entries(MODES).map(([mode, id]) => [id, ['--approval-mode', mode]])),
  imageFlags: ([path = '']) => [`--include-directories=${dirname(path)}`],
  readOnly: {
    args: () => [
      '--exclude-tools=run_shell_command,monitor,edit,write_file,notebook_edit,agent,exit_plan_mode',
      '--allowed-mcp-server-names=muster-none',
    ],
  },
  interruptKeys: [ESCAPE_KEY],
  // Its title shows no dialog but an approval. The others are boxed, and take the place of its input.
  screen: [
    { means: 'dialog', pattern: /│ +[›●] [^╰└]*[╰└]─+[╯┘]$/, label: 'A dialog is open' },
    dialogWithFooter(/enter to (?:select|confirm)/),
  ],

  readTitle(title, launch) {
    if (title.startsWith('✳')) return { activity: 'waiting' }
    if (title.startsWith('◐')) return { activity: 'busy' }
    return title.trim() && (!launch || showsStatusInTitle(launch.cwd, launch.env))
      ? { activity: 'idle' }
      : null
  },
  readInput,
  readStatus(query) {
    const id = heldBy(query)
    return id ? [{ type: 'conversation', id }] : []
  },
  terminalCapabilities: ['model', 'permissions', 'clear', 'switchMode'],
  chat: {
    // It lists its commands seconds after its start.
    capabilities: ['compact', 'switchMode'],
    start(request) {
      const { cwd, env, model, args, replay } = request
      const id = conversationOf(request)
      // A pane has an id before its first prompt, and nothing is lost with that one.
      const resume = id && replay && !isStored(id, cwd, env) ? undefined : id
      return startAcp(
        { ...request, resume },
        {
          args: ['--acp', ...option('--model', model), ...args],
          modes: MODES,
          // It lists "name(provider)", after a prefix for a model that is in no settings file.
          modelName: (listed) => listed.replace(/^\$runtime\|[^|]*\||\([\w-]+\)$/g, ''),
          takesModelAtStart: true,
          compactCommand: 'compress',
          usage: 'in-chunks',
        },
      )
    },
  },

  async launch(request) {
    const { cwd, env, model, args, prompt } = request
    const choosesItsOwn = args.some((arg) => /^(-[rc]|--resume|--continue|--session-id)\b/.test(arg))
    const conversationId = choosesItsOwn ? undefined : (conversationOf(request) ?? randomUUID())
    const isContinued = conversationId && isStored(conversationId, cwd, env)
    return {
      conversationId,
      args: [
        ...option(isContinued ? '--resume' : '--session-id', conversationId),
        ...option('--model', model),
        ...args,
        ...joinedOption('--prompt-interactive', prompt),
      ],
    }
  },
}
