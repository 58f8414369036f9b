import { z } from 'zod'
import { PERMISSIONS } from './choices'
import { argumentList, operand, path, text } from './fields'
import { strategySchema } from './review'

/** Programs that an agent may start but that belong to the user. A `*` matches against the command line. */
export const DEFAULT_SPARE = [
  'chrome',
  'google-chrome',
  'Google Chrome',
  'chromium',
  '*/chrome_crashpad_handler *',
  'firefox',
  'firefox-esr',
  'firefox-bin',
  'msedge',
  'brave',
  'Safari',
  'code',
  'cursor',
  'zed',
  'zed-editor',
  'idea',
  'idea64',
  'sublime_text',
  'tmux',
  'tmux: server',
  'screen',
  'ssh-agent',
  'gpg-agent',
  'keyboxd',
  'ssh: * [mux]',
  'watchman',
  'sccache',
  'adb',
  'bazel(*',
  '*GradleDaemon*',
  '*git*fsmonitor--daemon*',
  '*git*credential-cache--daemon*',
  'muster',
  '*cli.js serve --background *',
]

export type Permissions = (typeof PERMISSIONS)[number]

const profileSchema = z.strictObject({
  name: text(100).min(1),
  provider: text(100).min(1),
  args: argumentList.optional(),
  permissions: z.enum(PERMISSIONS).optional(),
  env: z
    .record(
      z.string().regex(/^[A-Za-z_]\w*$/),
      z.union([text(32_000), z.number(), z.boolean()]).transform(String),
    )
    .optional(),
})
export type Profile = z.infer<typeof profileSchema>

/** An agent described as data. `start`, `prompt` and `resume` are alternatives: the arguments for each way to begin. */
const agentSchema = z.strictObject({
  id: z.string().regex(/^[a-z][\w-]{0,39}$/i, 'may hold letters, digits, "-" and "_"'),
  name: text(100).min(1).optional(),
  command: path,
  install: text(500).optional(),
  start: argumentList.optional(),
  prompt: argumentList.refine((args) => args.join().includes('{prompt}'), 'must hold {prompt}').optional(),
  model: argumentList.refine((args) => args.join().includes('{model}'), 'must hold {model}').optional(),
  resume: argumentList.optional(),
  /** The arguments that start it as an ACP agent, for chat mode. */
  acp: argumentList.optional(),
})
export type AgentDefinition = z.infer<typeof agentSchema>

const hasUniqueNames = (all: { name: string }[]): boolean =>
  new Set(all.map(({ name }) => name.toLowerCase())).size === all.length

/** Another machine. It is reached by `command`, or else by ssh to `ssh` or to its name. */
const hostSchema = z.strictObject({
  name: operand.max(100).refine((name) => name.toLowerCase() !== 'local', '"local" stands for this machine'),
  ssh: operand.optional(),
  command: argumentList.min(1).optional(),
  /** The `muster` command there, if it is not on the PATH. */
  muster: path.optional(),
})
export type HostDefinition = z.infer<typeof hostSchema>

const origin = text(500)
  .refine((url) => /^https?:\/\/[a-z\d][a-z\d.-]*(:\d{1,5})?\/?$/i.test(url), 'must look like https://name')
  .transform((url) =>
    url
      .toLowerCase()
      .replace(/\/$/, '')
      .replace(/^(https:.*):443$|^(http:.*):80$/, '$1$2'),
  )

export const settingsSchema = z.object({
  theme: z.enum(['system', 'light', 'dark']).default('system'),
  fontSize: z.number().min(8).max(32).default(13),
  fontFamily: text(200).default(''),
  scrollback: z.int().min(0).max(100_000).default(5000),
  notifications: z.boolean().default(true),
  resumeOnStart: z.boolean().default(true),
  keepRunning: z.boolean().default(false),
  hosts: z.array(hostSchema).max(50).refine(hasUniqueNames, 'two hosts have the same name').default([]),
  web: z.boolean().default(false),
  webPort: z.int().min(0).max(65_535).default(7420),
  webOrigins: z.array(origin).max(20).default([]),
  tray: z.boolean().default(true),
  quickLaunchShortcut: text(100).default('Alt+Shift+Space'),
  startAtLogin: z.boolean().default(false),
  keepAwake: z.boolean().default(true),
  heartbeatSeconds: z.number().min(0).max(3600).default(15),
  delegation: z.boolean().default(false),
  delegationDepth: z.int().min(0).max(10).default(2),
  delegationChildren: z.int().min(0).max(50).default(8),
  indexing: z.boolean().default(true),
  editor: text(4096).default(''),
  fetch: z.boolean().default(true),
  maxWorking: z.int().min(1).max(1000).default(4),
  sleepAfterMinutes: z.number().min(0).max(10_080).default(30),
  landStrategy: strategySchema.default('squash'),
  landFixRounds: z.int().min(0).max(10).default(0),
  /** Entries are checked one by one, by `readKeys`, so that a bad one costs only itself. */
  keys: z.record(z.string(), z.unknown()).default({}),
  screenReader: z.boolean().default(false),
  gpu: z.boolean().default(true),
  shell: text(4096).default(''),
  worktreeRoot: path.default('~/muster'),
  branchPrefix: text(100)
    .regex(/^(?!.*\/\/)(\w[\w/-]*)?$/, 'may hold letters, digits, "-", "_" and "/"')
    .default('muster/'),
  memoryLimitMb: z.number().min(0).max(1_000_000).default(4096),
  agents: z.array(agentSchema).max(100).default([]),
  archiveIgnoredMb: z.number().min(0).max(100_000).default(100),
  profiles: z
    .array(profileSchema)
    .max(100)
    .refine(hasUniqueNames, 'two profiles have the same name')
    .default([]),
  spare: z.array(text(200).min(1)).max(500).default(DEFAULT_SPARE),
  providers: z
    .record(z.string(), z.strictObject({ path: path.optional(), args: argumentList.optional() }))
    .default({}),
})
export type Settings = z.infer<typeof settingsSchema>

export const settingsFileSchema = z.object({
  settings: settingsSchema,
  path: z.string(),
  problems: z.array(z.string()),
  /** Nothing could be taken from the file, and the last good settings apply. */
  isUnreadable: z.boolean().optional(),
})
export type SettingsFile = z.infer<typeof settingsFileSchema>
