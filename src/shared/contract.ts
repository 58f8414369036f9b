import { z } from 'zod'
import { whenSchema } from './backlog'
import { backlogMethods } from './backlog-contract'
import { chatCommandSchema, chatItemSchema, chatOptionsSchema } from './chat'
import type { ChatItem } from './chat'
import { argumentList, bytes, id, images, operand, path, text, wireBytes } from './fields'
import { fileMethods } from './file-contract'
import { LIMITS } from './limits'
import { method, nextPage, once, page } from './method'
import {
  deliverySchema,
  modeSchema,
  noticeSchema,
  projectSchema,
  providerContextSchema,
  providerSchema,
  taskProcessSchema,
  sessionSchema,
  sizedPathSchema,
  stopEvidenceSchema,
  taskSchema,
} from './model'
import type { EngineEvent } from './model'
import { previewMethods } from './preview-contract'
import { projectConfigFileSchema, suggestionSchema } from './project-config'
import { remoteMethods } from './remote-contract'
import type { HostStatus } from './remote-contract'
import { loggedAnswerSchema, requestSchema } from './requests'
import { reviewMethods } from './review-contract'
import { scheduleMethods } from './schedule-contract'
import { sandboxMethods } from './sandbox-contract'
import { upstreamMethods } from './upstream-contract'
import { settingsFileSchema } from './settings'
import { transcriptMethods } from './transcript-contract'
import type { Runtime, TranscriptEvent } from './transcripts'
import { agentChoice, ending, taskIds, workMethods } from './work-contract'

export const PROTOCOL_VERSION = 1

const cols = z.int().min(2).max(LIMITS.columns)
const rows = z.int().min(2).max(LIMITS.rows)
const colour = z.string().regex(/^#[0-9a-f]{6}$/i)
const prompt = text(LIMITS.promptBytes)
const laterPrompt = z.string().max(LIMITS.laterPromptBytes)
const sent = { delivery: deliverySchema, promptId: z.string() }
const chatPage = { items: z.array(chatItemSchema), hasEarlier: z.boolean() }
const project = { project: projectSchema }
const task = { task: taskSchema }
const session = { session: sessionSchema }

export const methods = {
  initialize: method(
    {
      client: z.object({ name: z.string().max(200), version: z.string().max(200) }).optional(),
      /** Narrows what this connection may do, for good. */
      role: z.enum(['owner', 'agent', 'web']).optional(),
      /** What Muster has given an agent's `muster mcp`. It makes this connection that `agent`, whatever else it says. */
      token: z.string().max(1000).optional(),
      /** The session that an `agent` acts for. A sandboxed one takes its `token`. */
      sessionId: id.optional(),
      /** Without either, it acts for the session that works here. */
      cwd: path.optional(),
    },
    {
      protocol: z.number(),
      version: z.string(),
      pid: z.number(),
      engineId: z.string(),
      epoch: z.string(),
      platform: z.string(),
      userHome: z.string(),
    },
  ),
  'system.ping': method({}, {}),
  /** For a bug report. It holds no prompt and no secret. */
  'system.diagnostics': method({}, { text: z.string() }),
  'notices.list': method({}, { notices: z.array(noticeSchema) }),
  'notices.dismiss': method({ id }, {}),
  'events.subscribe': method(
    { after: z.int().min(0).optional() },
    { seq: z.number(), reload: z.boolean().optional() },
  ),

  'settings.get': method({}, settingsFileSchema.shape),
  'settings.update': method({ values: z.record(z.string(), z.unknown()) }, settingsFileSchema.shape),
  /** Keeps a settings file that cannot be read under another name, and starts again from the defaults. */
  'settings.setAside': method({}, { path: z.string() }),
  'client.load': method({ key: id }, { value: z.string().optional() }),
  /** A `value` of `null` forgets the key. */
  'client.save': method({ key: id, value: z.string().max(LIMITS.clientStateLength).nullable() }, {}),

  'providers.list': method(
    {
      refresh: z.boolean().optional(),
      /** Only looks for the executables, and runs none. */
      quick: z.boolean().optional(),
    },
    { providers: z.array(providerSchema), problem: z.string().optional() },
  ),

  'providers.probe': method(
    { provider: id, cwd: path.optional(), profile: id.optional(), refresh: z.boolean().optional() },
    { context: providerContextSchema.nullable(), problem: z.string().optional() },
  ),

  'command.exec': method(
    {
      command: argumentList.min(1),
      cwd: path,
      timeoutMs: z.int().min(1).max(86_400_000).optional(),
      ...once,
    },
    {
      exitCode: z.number().nullable(),
      signal: z.string().nullable(),
      stdout: z.string(),
      stderr: z.string(),
      truncated: z.boolean(),
      ended: z.enum(['exit', 'timeout', 'cancel']),
      stop: stopEvidenceSchema,
    },
  ),
  /** `id` is the `requestId` that the command was started with. */
  'command.cancel': method({ id }, { cancelled: z.boolean() }),
  'fs.read': method({ path }, { data: bytes }),
  'fs.write': method({ path, data: wireBytes, ...once }, {}),
  'processes.list': method({ taskId: id }, { processes: z.array(taskProcessSchema) }),
  'processes.stop': method({ taskId: id, pid: z.int(), start: z.number() }, { stop: stopEvidenceSchema }),

  'projects.add': method({ path, trust: z.boolean().optional(), ...once }, project),
  'projects.list': method(page, { projects: z.array(projectSchema), ...nextPage }),
  'projects.branches': method(
    { id },
    {
      branches: z.array(z.string()),
      defaultBranch: z.string().optional(),
      /** Those that a task could adopt. */
      worktrees: z.array(z.object({ path: z.string(), branch: z.string().optional() })),
    },
  ),
  'projects.config': method({ id }, projectConfigFileSchema.shape),
  /** Paths in its folder, for a mention. */
  'projects.findFiles': method({ id, query: z.string().max(500) }, { paths: z.array(z.string()) }),
  'projects.configure': method(
    { id, values: z.record(z.string(), z.unknown()), private: z.boolean().optional() },
    projectConfigFileSchema.shape,
  ),
  'projects.suggestConfig': method({ id }, suggestionSchema.shape),
  'projects.trust': method({ id, digest: id }, projectConfigFileSchema.shape),
  'projects.relocate': method({ id, path }, project),
  'projects.remove': method({ id }, {}),
  'demo.start': method(once, project),

  'tasks.create': method(
    {
      projectId: id,
      title: text(LIMITS.titleLength).optional(),
      prompt: prompt.optional(),
      base: operand.optional(),
      inPlace: z.boolean().optional(),
      branch: operand.optional(),
      worktree: path.optional(),
      ...once,
    },
    task,
  ),
  'tasks.list': method(page, { tasks: z.array(taskSchema), ...nextPage }),
  'tasks.update': method(
    {
      id,
      title: text(LIMITS.titleLength).optional(),
      pinned: z.boolean().optional(),
      /** Its own commits move on to the new base as soon as it is at rest. */
      base: operand.optional(),
      dismissWarnings: z.boolean().optional(),
      ...ending,
      /** This and the rest are for a task that has not started. `now` starts it, without waiting for a slot. */
      when: whenSchema.optional(),
      after: taskIds.optional(),
      /** Moves it in front of that task in the backlog, or with `null` to the end. */
      before: id.nullable().optional(),
      prompt: prompt.optional(),
      /** Replaces the whole choice. */
      agent: z.object(agentChoice).optional(),
    },
    task,
  ),
  'tasks.setup': method({ id, skip: z.boolean().optional(), ...once }, task),
  'tasks.inspect': method(
    { id },
    {
      uncommitted: z.number(),
      /** What archiving would leave out. */
      dropped: z.array(sizedPathSchema),
      /** What deleting would lose, apart from the branch. */
      losses: z.array(z.string()),
      /** Commits that only its branch has. */
      ownCommits: z.number(),
      /** Each stands for its list as it is now. Pass it as `confirm` once the user has agreed to that list. */
      confirmations: z.object({ archive: z.string(), delete: z.string() }),
    },
  ),
  'tasks.run': method({ id, ...once }, session),
  /** Drops nothing without `confirm`, and is refused with `conflict` if the confirmed list has changed. */
  'tasks.archive': method({ id, confirm: id.optional() }, task),
  'tasks.restore': method({ id }, task),
  /** Loses only the list that `confirm` stands for, or else is refused with `conflict`. `force` agrees to any loss. */
  'tasks.delete': method(
    { id, confirm: id.optional(), force: z.boolean().optional(), deleteBranch: z.boolean().optional() },
    {},
  ),
  'tasks.diskUse': method({ id }, { bytes: z.number() }),
  'tasks.check': method({}, {}),
  'tasks.repair': method({ id, path: path.optional() }, task),

  'sessions.create': method(
    {
      provider: id.optional(),
      profile: id.optional(),
      taskId: id.optional(),
      cwd: path.optional(),
      mode: modeSchema.optional(),
      prompt: prompt.optional(),
      model: operand.optional(),
      reasoning: operand.optional(),
      permissions: operand.optional(),
      args: argumentList.optional(),
      command: argumentList.min(1).optional(),
      cols: cols.optional(),
      rows: rows.optional(),
      ...once,
    },
    session,
  ),
  'sessions.list': method(page, { sessions: z.array(sessionSchema), ...nextPage }),
  'sessions.get': method({ id }, session),
  'sessions.resume': method({ id, ...once }, session),
  /** Resumes what was running when the previous engine ended. */
  'sessions.restore': method({}, { sessions: z.array(sessionSchema) }),
  'sessions.interrupt': method({ id }, session),
  'sessions.stop': method({ id }, { ...session, stop: stopEvidenceSchema }),
  'sessions.markRead': method({ id }, session),
  'sessions.remove': method({ id }, {}),
  'sessions.setModel': method({ id, model: operand }, session),
  'sessions.setReasoning': method({ id, reasoning: operand }, session),
  'sessions.setPermissions': method({ id, permissions: operand }, session),
  'sessions.setMode': method({ id, mode: modeSchema }, session),
  'sessions.clear': method({ id, ...once }, session),
  'sessions.compact': method({ id, ...once }, session),
  /** Paths in its folder, for a mention. */
  'sessions.findFiles': method({ id, query: z.string().max(500) }, { paths: z.array(z.string()) }),
  'sessions.prompt': method(
    {
      id,
      text: laterPrompt,
      images: images.optional(),
      /** Joins the running turn, where the agent can take that, instead of waiting for its end. */
      steer: z.boolean().optional(),
      ...once,
    },
    sent,
  ),
  'prompts.get': method({ sessionId: id, id }, { text: z.string() }),
  'prompts.update': method(
    { sessionId: id, id, text: laterPrompt.optional(), paused: z.boolean().optional() },
    session,
  ),
  'prompts.remove': method({ sessionId: id, id }, session),

  /** The latest items. From then on, `chat.items` brings every new or changed one. */
  'chat.open': method({ id }, chatPage),
  'chat.history': method({ id, before: z.int().optional() }, chatPage),
  'chat.close': method({ id }, {}),
  'chat.options': method({ id }, chatOptionsSchema.shape),
  /** Its agent's commands and skills, without the slash. One that is starting is waited for. */
  'chat.commands': method({ id }, { commands: z.array(chatCommandSchema) }),
  'chat.image': method(
    { id, itemId: id, index: z.int().min(0) },
    { mimeType: z.string(), base64: z.string() },
  ),
  /** Sends a message that is marked as not sent. */
  'chat.retry': method({ id, itemId: id, ...once }, sent),
  /** Takes the conversation back to just before a message of the user's, and with `files` the task's files too. */
  'chat.rewind': method(
    {
      id,
      itemId: id,
      files: z.boolean().optional(),
      /** As for `checkpoints.restore`. */
      to: id.optional(),
      ...once,
    },
    { ...session, note: z.string().optional() },
  ),
  /** Until its next turn. */
  'chat.undoRewind': method({ id, ...once }, { ...session, note: z.string().optional() }),

  'requests.list': method(page, { requests: z.array(requestSchema), ...nextPage }),
  'requests.answer': method(
    {
      id,
      option: id,
      more: z.array(id).max(100).optional(),
      text: text(LIMITS.promptBytes).optional(),
      ...once,
    },
    {},
  ),
  'requests.log': method({ limit: page.limit }, { answers: z.array(loggedAnswerSchema) }),

  /** Starts a task with a chat agent, as a child of the connection's session. */
  'agents.delegate': method(
    {
      prompt: prompt.min(1),
      title: text(LIMITS.titleLength).optional(),
      provider: id.optional(),
      model: operand.optional(),
      ...once,
    },
    { ...task, ...session },
  ),
  /** The sessions that this connection's agent started, and theirs. */
  'agents.children': method({}, { sessions: z.array(sessionSchema) }),

  ...transcriptMethods,

  ...fileMethods,

  ...reviewMethods,
  ...sandboxMethods,
  ...upstreamMethods,

  ...workMethods,
  ...backlogMethods,
  ...scheduleMethods,

  ...previewMethods,

  ...remoteMethods,

  'terminal.open': method(
    {
      id,
      cols: cols.optional(),
      rows: rows.optional(),
      /** `terminal.opened` has no scrollback, and so comes sooner. A `terminal.resync` brings that. */
      screenFirst: z.boolean().optional(),
      /** Its size counts only while no viewer that does not yield has one. */
      yields: z.boolean().optional(),
    },
    {},
  ),
  'terminal.write': method({ id, data: wireBytes, ...once }, {}),
  'terminal.resize': method({ id, cols, rows, yields: z.boolean().optional() }, {}),
  'terminal.ack': method({ id, bytes: z.int().min(0) }, {}),
  'terminal.close': method({ id }, {}),
  'terminal.read': method({ id, scrollback: z.int().min(0).optional() }, { text: z.string() }),
  'terminal.setTheme': method(
    { foreground: colour, background: colour, cursor: colour, ansi: z.array(colour).length(16) },
    {},
  ),
}

export type Method = keyof typeof methods
export type Params<Name extends Method> = z.infer<(typeof methods)[Name]['params']>
export type Result<Name extends Method> = z.infer<(typeof methods)[Name]['result']>

export type TerminalTheme = Params<'terminal.setTheme'>

export interface TerminalSize {
  cols: number
  rows: number
}

export interface Screen extends TerminalSize {
  /** Bytes that rebuild the screen when written to a reset terminal of this size. */
  snapshot: Uint8Array
}

export interface Exit {
  code: number | null
  signal: string | null
}

export interface Notifications {
  event: EngineEvent
  'engine.changed': object
  'hosts.changed': { hosts: HostStatus[] }
  'chat.items': { id: string; items: ChatItem[] }
  /** The conversation was cleared or read afresh, and these are now its latest items. */
  'chat.reset': { id: string } & Result<'chat.open'>
  /** `chat.options` has changed. */
  'chat.optionsChanged': { id: string }
  /** Something that the `files.watch` of this name follows has changed. */
  'files.changed': { name: string }
  'transcripts.event': { subscription: string; event: TranscriptEvent }
  /** Something has been written, so a listing may be out of date. */
  'transcripts.changed': object
  'transcripts.runtimes': { runtimes: Runtime[] }
  'transcripts.progress': Omit<Result<'transcripts.watch'>, 'runtimes'>
  'terminal.opened': { id: string } & Screen
  'terminal.data': { id: string; data: Uint8Array }
  'terminal.resync': { id: string } & Screen
  'terminal.exited': { id: string } & Exit
}
