import { join } from 'node:path'
import { unlessSlow } from '../patience'
import { ESCAPE_KEY, option } from '../provider'
import type { Installation } from '../installation'
import type { Provider } from '../provider'
import { dialogWithFooter } from '../screen-rules'
import { userHome } from '../user-home'
import { startCodexChat } from './chat'
import { commonFlags } from './flags'
import { hookFlags } from './hook-flags'
import { probeCodex } from './probe'
import { readOnlyFlags } from './read-only'
import { UNTRUSTED_NOTICE, sandboxFlags } from './sandbox'
import { readCodexHooks } from './subagents'
import { codexTranscripts } from './transcript'

const PATIENCE_MS = 5000

/** The shared daemon outlives its pane and runs every pane's tools in the first one's environment. */
async function daemonFlags(installation: Installation): Promise<string[]> {
  return (await installation.ask(['--help'])).includes('--no-daemon') ? ['--no-daemon'] : []
}

async function launchFlags(installation: Installation): Promise<string[]> {
  const flags = await Promise.all([
    unlessSlow(
      installation.remember('daemon', () => daemonFlags(installation)),
      PATIENCE_MS,
      ['--no-daemon'],
    ),
    // Without hooks, OSC 7501 and the title still tell the state.
    unlessSlow(
      installation.remember('hooks', () => hookFlags(installation)),
      PATIENCE_MS,
      [],
    ),
  ])
  return flags.flat()
}

export const codex: Provider = {
  id: 'codex',
  name: 'Codex',
  kind: 'agent',
  command: 'codex',
  install: 'npm install -g @openai/codex',
  oldestTested: '0.150.0',
  signIn: 'codex login',
  markers: [
    'CODEX_THREAD_ID',
    'CODEX_SESSION_ID',
    'CODEX_CI',
    'CODEX_SANDBOX',
    'CODEX_SANDBOX_NETWORK_DISABLED',
    'CODEX_MANAGED_BY_NPM',
    'CODEX_MANAGED_PACKAGE_ROOT',
  ],
  oldestSandboxed: '0.177.0',
  permissions: {
    sandboxed: [],
    ask: ['--sandbox', 'read-only', '--ask-for-approval', 'on-request'],
    edit: ['--sandbox', 'workspace-write', '--ask-for-approval', 'on-request'],
    // No flag starts its plan mode. This keeps a chat that is switched to the terminal from changing anything.
    plan: ['--sandbox', 'read-only', '--ask-for-approval', 'on-request'],
    bypass: ['--dangerously-bypass-approvals-and-sandbox'],
  },
  imageFlags: (paths) => paths.map((path) => `--image=${path}`),
  readOnly: { args: readOnlyFlags, permissions: 'ask' },
  interruptKeys: [ESCAPE_KEY],
  screen: [
    {
      means: 'dialog',
      pattern:
        /(?:Trust this folder|Do you trust the contents)[^]{0,600}\n[^\n]*enter (?:to )?continue[^\n]*$/i,
      label: 'Trust this folder?',
    },
    dialogWithFooter(
      /press enter to (?:confirm|continue)|enter (?:to )?(?:continue|select|submit|confirm)\b|esc (?:to go )?back/,
    ),
  ],

  readTitle(title) {
    if (/^\[ [!.] \] Action Required/.test(title)) return { activity: 'waiting' }
    if (/^[\u2800-\u28ff]/.test(title)) return { activity: 'busy' }
    return title ? { activity: 'idle' } : null
  },
  // Its box has no frame: it runs from the last mark in the first column to the footer.
  readInput(screen) {
    const start = [...screen.matchAll(/^[›!]/gm)].at(-1)?.index
    if (start === undefined) return undefined
    return /^›(\n{2,}.+(\n.+){0,2})?$/.test(screen.slice(start)) ? 'empty' : 'draft'
  },
  readHooks: readCodexHooks,

  terminalCapabilities: ['model', 'reasoning', 'permissions', 'clear', 'compact', 'switchMode'],
  chat: {
    capabilities: ['steer', 'images', 'model', 'reasoning', 'permissions', 'compact', 'switchMode', 'rewind'],
    onlyPermissions: ['plan'],
    start: startCodexChat,
  },

  transcripts: codexTranscripts,
  probe: probeCodex,
  configFiles: (env, cwd) =>
    [env.CODEX_HOME || join(userHome(env), '.codex'), join(cwd, '.codex')].map((folder) =>
      join(folder, 'config.toml'),
    ),
  warmUp: launchFlags,
  async launch(request) {
    const { installation, resume, fork, model, args, prompt, sandbox } = request
    const flags = (await launchFlags(installation)).filter(
      (flag) => flag !== '--no-daemon' || !args.includes(flag),
    )
    return {
      args: [
        ...option('resume', resume),
        ...option('fork', fork),
        ...flags,
        ...commonFlags(request),
        ...option('--model', model),
        ...args,
        ...(sandbox ? await sandboxFlags(request, sandbox, [...flags, ...commonFlags(request)]) : []),
        ...option('--', prompt),
      ],
      startNotice: sandbox && UNTRUSTED_NOTICE,
      preparesInHook: flags.includes('-c'),
      titleSpinsAtStart: flags.includes('-c'),
    }
  },
}
