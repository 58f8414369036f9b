import { randomUUID } from 'node:crypto'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { z } from 'zod'
import type { ProviderContext } from '@shared/model'
import type { Environment } from '../../processes/environment'
import { readJson } from '../../store/files'
import { isWithin } from '../../store/paths'
import { startAcp } from '../acp'
import { boxBetweenRules } from '../input-box'
import { ESCAPE_KEY, joinedOption, option } from '../provider'
import type { LaunchRequest, ProbeRequest, Provider } from '../provider'
import { configFolder, conversationWrittenSince, isStored } from './chats'
import { geminiTranscripts } from './transcript'

const PROBE_TIMEOUT_MS = 30_000
const ONLY_READING = `[[rule]]
toolName = "*"
decision = "deny"
priority = 998

[[rule]]
toolName = ["read_file", "read_many_files", "list_directory", "glob", "grep_search"]
decision = "allow"
priority = 999
`

const settingsSchema = z.object({
  model: z.object({ name: z.string().optional() }).optional().catch(undefined),
  security: z
    .object({ auth: z.object({ selectedType: z.string().optional() }).optional() })
    .optional()
    .catch(undefined),
})

const settingsFiles = (env: Environment, cwd: string): string[] =>
  [configFolder(env), join(cwd, '.gemini')].map((folder) => join(folder, 'settings.json'))

/** Gemini does not extend a folder's trust to its worktrees. Its most specific rule for the project decides. */
function isProjectTrusted({ project, env }: Pick<LaunchRequest, 'project' | 'env'>): boolean {
  if (!project || project.isUnread) return false
  const rules =
    z.record(z.string(), z.string()).safeParse(readJson(join(configFolder(env), 'trustedFolders.json')))
      .data ?? {}
  const [, level] =
    Object.entries(rules)
      .filter(([path, rule]) => isWithin(rule === 'TRUST_PARENT' ? dirname(path) : path, project.path))
      .sort(([a], [b]) => b.length - a.length)[0] ?? []
  return level ? level.startsWith('TRUST_') : project.isTrusted
}

async function probe({
  installation: { processes, executable },
  env,
  cwd,
}: ProbeRequest): Promise<ProviderContext> {
  const settings = settingsFiles(env, cwd).flatMap(
    (file) => settingsSchema.safeParse(readJson(file)).data ?? [],
  )
  // Only whether a way to sign in has been chosen; credentials are never read.
  const signedIn =
    settings.some(({ security }) => security?.auth?.selectedType) || Boolean(env.GEMINI_API_KEY)
  if (!signedIn) return { models: [], signedIn }

  const result = await processes.run({
    label: 'probe',
    command: [executable, '--list-models'],
    cwd: homedir(),
    env,
    timeoutMs: PROBE_TIMEOUT_MS,
  })
  if (result.ended === 'timeout') throw new Error(`it did not answer within ${PROBE_TIMEOUT_MS / 1000} s`)
  if (result.code !== 0 || result.stop !== 'clean')
    throw new Error(`"gemini --list-models" failed with code ${result.code}`)
  const ids = new Set(result.stdout.toString().match(/(?<![\w-])(?:auto|gemini-|gemma-)[\w.-]*/g))
  return {
    models: Array.from(ids, (id) => ({ id })),
    defaultModel: env.GEMINI_MODEL ?? settings.findLast(({ model }) => model?.name)?.model?.name ?? 'auto',
    signedIn,
  }
}

export const gemini: Provider = {
  id: 'gemini',
  name: 'Gemini CLI',
  kind: 'agent',
  command: 'gemini',
  install: 'npm install -g @google/gemini-cli',
  oldestTested: '0.72.0',
  signIn: 'gemini',
  markers: ['GEMINI_CLI', 'GEMINI_CLI_NO_RELAUNCH'],
  permissions: {
    ask: ['--approval-mode', 'default'],
    edit: ['--approval-mode', 'auto_edit'],
    plan: ['--approval-mode', 'plan'],
    bypass: ['--approval-mode', 'yolo'],
  },
  imageFlags: ([path = '']) => [`--include-directories=${dirname(path)}`],
  // Its plan mode runs whatever the user has allowed. An admin's policy outranks that.
  readOnly: {
    args: (request) => [
      `--admin-policy=${request.writeFile('read-only.toml', ONLY_READING)}`,
      '--allowed-mcp-server-names=muster-none',
    ],
  },
  interruptKeys: [ESCAPE_KEY],
  // Its title says Ready during these. They are boxed, and replace its input at the bottom of the screen.
  screen: [
    {
      means: 'dialog',
      pattern: /Do you trust the files in this folder[^╰]*╰─+╯$/,
      label: 'Trust this folder?',
    },
    { means: 'dialog', pattern: /│ +● +\d+\. [^╰]*╰─+╯$/, label: 'A dialog is open' },
  ],

  readTitle(title) {
    if (title.startsWith('✋')) return { activity: 'waiting' }
    if (/^[✦⏲]/.test(title)) return { activity: 'busy' }
    return title.startsWith('◇') ? { activity: 'idle' } : null
  },
  readInput: (screen) => boxBetweenRules(screen, /^[>*] +Type your message.*$/),
  terminalCapabilities: ['model', 'permissions', 'clear', 'switchMode'],
  chat: {
    capabilities: ['switchMode'],
    start: (request) =>
      startAcp(
        {
          ...request,
          resume: request.resume && isStored(request.resume, request.env) ? request.resume : undefined,
        },
        {
          args: [
            '--acp',
            ...(isProjectTrusted(request) ? ['--skip-trust'] : []),
            ...option('--model', request.model),
            ...request.args,
          ],
          modes: { default: 'ask', autoEdit: 'edit', plan: 'plan', yolo: 'bypass' },
          replayNoise: /^(<session_context>|\[Function (Call|Response): )/,
        },
      ),
  },
  transcripts: geminiTranscripts,
  probe,
  configFiles: settingsFiles,

  async launch(request) {
    const { resume, model, args, prompt, env, cwd } = request
    const continued = resume && isStored(resume, env) ? resume : undefined
    const choosesItsOwn = args.some((arg) => /^(-r|--resume|--session-id|--session-file)\b/.test(arg))
    const conversationId = continued ?? (choosesItsOwn ? undefined : randomUUID())
    return {
      conversationId,
      // Matches a reply, or an earlier prompt's box above the input box. Two edges are needed, since its
      // logo contains one.
      showsWhenLoaded: continued ? /^✦ |▀{9}\n[^]*▀{9}\n/m : undefined,
      identify: (since, known) => conversationWrittenSince(since, known, cwd, env),
      args: [
        ...option(continued ? '--resume' : '--session-id', conversationId),
        ...(isProjectTrusted(request) ? ['--skip-trust'] : []),
        ...option('--model', model),
        ...args,
        ...joinedOption('--prompt-interactive', prompt),
      ],
    }
  },
}
