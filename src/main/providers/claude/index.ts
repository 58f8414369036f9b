import { join } from 'node:path'
import type { Ask } from '../asking'
import { PROMPT_HOOK_SECONDS, hookSchema, readHookEvents } from '../hook-events'
import { boxBetweenRules } from '../input-box'
import { ESCAPE_KEY, option } from '../provider'
import type { LaunchRequest, Provider } from '../provider'
import { dialogWithFooter } from '../screen-rules'
import { decide, toolRequestSchema } from './approval'
import { startClaudeChat } from './chat'
import { PERMISSION_MODES, commonFlags } from './flags'
import { probeClaude, settingsFiles } from './probe'
import { sandboxLaunch } from './sandbox'
import { readStatusFile } from './status-file'
import { claudeTranscripts } from './transcript'

/** Its own dialog is shown while the permission hook is held, so that one may take as long as the user does. */
const LONG_HOOKS: Record<string, number> = {
  PermissionRequest: 7 * 24 * 3600,
  UserPromptSubmit: PROMPT_HOOK_SECONDS,
}
const HOOK_TIMEOUT_SECONDS = 5
const HOOK_EVENTS = [
  'UserPromptSubmit',
  'PreToolUse',
  'PostToolUse',
  'Stop',
  'SubagentStop',
  'SubagentStart',
  'PermissionRequest',
  'StopFailure',
]

function hookSettings({ installation, hookUrl, env, sandbox }: LaunchRequest): object {
  // An HTTP hook starts no process, but a proxy would be handed its calls, and the sandbox's refuses them.
  const hasProxy = Object.entries(env).some(([name, value]) => value && /^(https?|all)_proxy$/i.test(name))
  const handler =
    hasProxy || sandbox
      ? { type: 'command', command: installation.hookCommand }
      : { type: 'http', url: hookUrl }
  const hooks = HOOK_EVENTS.map((event) => [
    event,
    [{ hooks: [{ ...handler, timeout: LONG_HOOKS[event] ?? HOOK_TIMEOUT_SECONDS }] }],
  ])
  return { hooks: Object.fromEntries(hooks) }
}

/** Only the last `--settings` counts. Paths in the user's are relative to their file, so it cannot be merged into a copy. */
function hookFlags(request: LaunchRequest): string[] {
  const hooks = JSON.stringify(hookSettings(request))
  if (!request.args.some((arg) => /^--settings(=|$)/.test(arg)))
    return ['--settings', request.writeFile('settings.json', hooks)]
  request.writeFile('plugin/.claude-plugin/plugin.json', JSON.stringify({ name: 'muster' }))
  return [`--plugin-dir=${join(request.writeFile('plugin/hooks/hooks.json', hooks), '..', '..')}`]
}

/** A prompt that is the name of a subcommand runs that, even after `--`. */
const asPrompt = (text: string | undefined): string | undefined => text?.replace(/^[\w-]+$/, '$& ')

async function answerPermissionHook(
  payload: unknown,
  ask: Ask,
  signal: AbortSignal,
): Promise<object | undefined> {
  const request = toolRequestSchema.safeParse(payload).data
  const decision = request && (await decide(request, ask, signal))
  return decision && { hookSpecificOutput: { hookEventName: 'PermissionRequest', decision } }
}

export const claude: Provider = {
  id: 'claude',
  name: 'Claude Code',
  kind: 'agent',
  command: 'claude',
  install: 'npm install -g @anthropic-ai/claude-code',
  oldestTested: '2.1.200',
  signIn: 'claude auth login',
  markers: [
    'CLAUDECODE',
    'CLAUDE_CODE_CHILD_SESSION',
    'CLAUDE_CODE_SESSION_ID',
    'CLAUDE_CODE_ENTRYPOINT',
    'CLAUDE_CODE_EXECPATH',
    'CLAUDE_CODE_SSE_PORT',
    'CLAUDE_PROJECT_DIR',
    'CLAUDE_PID',
    'AI_AGENT',
  ],
  permissions: {
    sandboxed: [],
    ...Object.fromEntries(
      Object.entries(PERMISSION_MODES).map(([id, mode]) => [id, ['--permission-mode', mode]]),
    ),
  },
  oldestSandboxed: '2.1.358',
  startsWithCommands: true,
  // No rule of the user's can allow a tool that it does not have.
  readOnly: {
    args: () => [
      '--tools=Read,Grep,Glob',
      '--disallowedTools=Bash,Edit,Write,NotebookEdit',
      '--strict-mcp-config',
    ],
    permissions: 'ask',
  },
  timerTools: ['CronCreate', 'ScheduleWakeup'],
  interruptKeys: [ESCAPE_KEY],
  silentEnd: 'interrupted',
  screen: [
    {
      means: 'dialog',
      pattern: /Yes, I trust this folder[^]{0,200}esc to (?:cancel|exit)$/i,
      label: 'Trust this folder?',
    },
    dialogWithFooter(/esc to (?:cancel|decline)|enter to (?:confirm|continue|select)/),
  ],

  readTitle(title) {
    if (/^[◐-◓\u2800-\u28ff] /.test(title)) return { activity: 'busy' }
    return title.startsWith('✳') ? { activity: 'idle', orWaiting: true } : null
  },
  readInput: (screen) => boxBetweenRules(screen, /^[❯>]$/),
  readStatus: readStatusFile,
  readHooks: readHookEvents,
  answerHook: (payload, ask, signal) =>
    hookSchema.safeParse(payload).data?.hook_event_name === 'PermissionRequest'
      ? answerPermissionHook(payload, ask, signal)
      : undefined,
  terminalCapabilities: ['model', 'reasoning', 'permissions', 'clear', 'compact', 'switchMode'],
  chat: {
    capabilities: ['steer', 'images', 'model', 'reasoning', 'permissions', 'compact', 'switchMode', 'rewind'],
    start: startClaudeChat,
  },
  transcripts: claudeTranscripts,
  probe: probeClaude,
  configFiles: settingsFiles,

  async launch(request) {
    const held = request.sandbox && sandboxLaunch(request, request.sandbox, hookSettings(request))
    const flags = held
      ? [...commonFlags(request), ...held.args]
      : [...hookFlags(request), ...commonFlags(request)]
    return {
      args: [...flags, ...option('--', asPrompt(request.prompt))],
      env: held?.env,
      preparesInHook: true,
    }
  },
}
