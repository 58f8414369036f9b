import { z } from 'zod'
import { dependencySchema, finishSchema } from './backlog'
import { budgetSchema, spentSchema, tallySchema } from './budget'
import { capabilitySchema, chatCommandSchema, lockSchema, usageSchema } from './chat'
import { pullLoopSchema } from './pull-loop'
import { changeSizeSchema, checkRunSchema, landingSchema, pullSchema } from './review'
import { scheduledRunSchema } from './schedules'
import { needSchema, nextActionSchema, stageSchema } from './stage'

/** How a project's default branch stands to its copies on remotes. */
export const upstreamSchema = z.object({
  /** Such as `origin/main`. */
  name: z.string(),
  /** Commits that have not been pushed. */
  ahead: z.number(),
  behind: z.number(),
  /** Each side has commits that the other lacks, so an update is a merge. */
  hasDiverged: z.boolean().optional(),
  /** Why the last fetch failed. The numbers are then those of the one before. */
  problem: z.string().optional(),
  fetchedAt: z.number().optional(),
  /** The numbers are from before the engine started, and are about to be counted again. */
  isStale: z.boolean().optional(),
})
export type Upstream = z.infer<typeof upstreamSchema>

export const projectSchema = z.object({
  id: z.string(),
  name: z.string(),
  path: z.string(),
  isGit: z.boolean(),
  defaultBranch: z.string().optional(),
  /** Both are absent without a remote. The first of `remotes` is the one that the default branch is pushed to. */
  upstream: upstreamSchema.optional(),
  remotes: z.array(z.string()).optional(),
  /** The user vouched for it when adding it, which is passed on to agents that ask about each folder. */
  isTrusted: z.boolean().optional(),
  isDemo: z.boolean().optional(),
  /** Its folder was moved or deleted outside Muster. */
  missing: z.boolean().optional(),
  createdAt: z.number(),
})
export type Project = z.infer<typeof projectSchema>

export const sizedPathSchema = z.object({ path: z.string(), bytes: z.number() })
export type SizedPath = z.infer<typeof sizedPathSchema>

/** In the `backlog` it has no folder or branch. While it is `creating`, its files are not all there yet. A `missing` one was moved or deleted outside Muster. */
export const lifecycleSchema = z.discriminatedUnion('state', [
  z.object({ state: z.literal('backlog') }),
  z.object({ state: z.literal('creating') }),
  z.object({ state: z.literal('active') }),
  z.object({ state: z.literal('missing') }),
  z.object({ state: z.literal('archived'), at: z.number(), dropped: z.array(sizedPathSchema) }),
])

export const taskSchema = z.object({
  id: z.string(),
  projectId: z.string(),
  title: z.string(),
  /** Where its sessions run. Empty until it has started. */
  path: z.string(),
  /** The root of its worktree. Absent when the task works in the project's own folder. */
  worktree: z.string().optional(),
  branch: z.string().nullable(),
  base: z.string().nullable(),
  /** The task whose branch is its base, and which it follows between turns. */
  onTaskId: z.string().optional(),
  /** The commit at which its own work begins. */
  fork: z.string().optional(),
  /** Commits of its base that it lacks. Absent while it stands on the newest; 0 if the base has only lost some. */
  behind: z.number().optional(),
  /** Why Land is not offered. */
  cannotLand: z.string().optional(),
  /** Commits under it that are not its own work: they have landed as another commit, or were an earlier base's. */
  takenIn: z.array(z.object({ commit: z.string(), landedAs: z.string().optional() })).optional(),
  /** Its base has been changed, and it moves on to the new one once it is at rest. */
  followsOnce: z.boolean().optional(),
  /** The user has undone an update to this commit, so it is not repeated unasked. */
  heldAt: z.string().optional(),
  /** What it was made from: a new branch, an existing branch, an existing worktree, or the project's folder. */
  origin: z.enum(['new', 'branch', 'worktree', 'folder']),
  /** Its code comes from somebody else's fork, and none of it runs until `tasks.setup`. */
  isUnread: z.boolean().optional(),
  warnings: z.array(z.string()),
  ports: z.object({ first: z.number(), last: z.number() }).optional(),
  setup: z
    .object({
      state: z.enum(['untrusted', 'copying', 'running', 'failed', 'skipped', 'done']),
      sessionId: z.string().optional(),
      problem: z.string().optional(),
      /** It did not fail by itself: it was stopped, or Muster ended. */
      isCutOff: z.boolean().optional(),
    })
    .optional(),
  /** Against its base, with uncommitted work. */
  changes: changeSizeSchema
    .extend({
      /** It waits to be measured again. Until then these counts, its stage, `behind` and its conflicts may be out of date. */
      isStale: z.boolean().optional(),
    })
    .optional(),
  /** Rises whenever its files, its commits or its base may have changed. */
  revision: z.number().optional(),
  /** The files that have a draft: edits made in the editor, and not saved yet. */
  unsaved: z.array(z.string()).optional(),
  /** How long its agents have been busy, up to their last change of state. */
  workMs: z.number().optional(),
  budget: budgetSchema.optional(),
  /** Counted only under a budget: its own, or the backlog's. */
  spent: spentSchema.optional(),
  /** By session, what `spent.tokens` is the sum of. */
  tallies: z.record(z.string(), tallySchema).optional(),
  /** A budget has stopped it. Raising that has it go on, unless Stop Everything has come since, which `isPaused` says. */
  overBudget: z.object({ reason: z.string(), isPaused: z.boolean().optional() }).optional(),
  raceId: z.string().optional(),
  /** Set until it has started. A `held` one waits to be released. */
  when: z.enum(['queued', 'held']).optional(),
  /** Its place in the backlog: lower ones start first. It stays once the task has started. */
  rank: z.number().optional(),
  /** The tasks that have to land before it starts. */
  after: z.array(z.string()).optional(),
  /** How each of those stands, or stood when it started. */
  dependencies: z.array(dependencySchema).optional(),
  /** It has not started, and will not unless the user does something. */
  isStuck: z.boolean().optional(),
  /** It only waits for something outside Muster, such as the reset of a usage limit, and takes no slot. */
  isParked: z.boolean().optional(),
  /** An agent wrote it, as part of a plan. */
  isProposed: z.boolean().optional(),
  /** The name of the agent that it will start. */
  agentName: z.string().optional(),
  /** What follows a turn that ends well. Set only for work that goes on unattended, and until a turn after that is done. */
  finish: finishSchema.optional(),
  isFinished: z.boolean().optional(),
  /** How many more times its finish may hand a failed landing back to the agent. */
  fixRounds: z.number().optional(),
  /** It takes back a landing of that task, whose `landedTree` was then `tree`. */
  revertOf: z.object({ taskId: z.string(), commit: z.string(), tree: z.string().optional() }).optional(),
  /** The `revertOf` of the task that has taken back a landing of this one, with that task's id. */
  reverted: z.object({ taskId: z.string(), commit: z.string(), tree: z.string().optional() }).optional(),
  checked: checkRunSchema.optional(),
  landing: landingSchema.optional(),
  pull: pullSchema.optional(),
  /** Set while Muster carries its pull request's failures and comments to its agent. */
  pullLoop: pullLoopSchema.optional(),
  /** What a loop that is off has sent, so that the next does not send it again. */
  pullSent: z.array(z.string()).optional(),
  /** The schedule that it is a run of. */
  scheduled: scheduledRunSchema.optional(),
  /** An agent has been started in it with `sandboxed` permissions, so its set-up, check and hooks run in a sandbox too. */
  isSandboxed: z.boolean().optional(),
  /** The address of the issue that its first prompt, from `github.describe`, asked it to resolve. */
  issue: z.string().optional(),
  pinned: z.boolean().optional(),
  /** The task whose agent started it. */
  parentId: z.string().optional(),
  /** The start of what its agent said last. */
  lastReply: z.string().optional(),
  /** Its present changes are in its base, however they got there. */
  isInBase: z.boolean().optional(),
  /** Such as `origin/main`, while only that copy of its base has them. */
  landedIn: z.string().optional(),
  /** The last of its files that were seen to be in its base. */
  landedTree: z.string().optional(),
  /** For a task with a `finish`, its files as its set-up left them. */
  setUpTree: z.string().optional(),
  /** A commit of its base that had its `landedTree`. */
  landedAs: z.string().optional(),
  /** A turn has ended, and its changes are being counted. */
  isMeasuring: z.boolean().optional(),
  /** The name of the agent that is reviewing it just now. */
  reviewer: z.string().optional(),
  lifecycle: lifecycleSchema,
  operation: z.enum(['archiving', 'restoring', 'deleting', 'mending']).optional(),
  stage: stageSchema,
  /** Why it is in that stage, as a sentence. */
  reason: z.string(),
  stageSince: z.number(),
  need: needSchema.optional(),
  /** For a failed start, what git or a filter printed. */
  output: z.string().optional(),
  action: nextActionSchema.optional(),
  /** The session that speaks for it: the agent that needs the user, or is at work, or was last. Never Set-up or Run. */
  sessionId: z.string().optional(),
  unread: z.boolean(),
  /** How its Run command failed. */
  runProblem: z.string().optional(),
  /** This, `archived`, `archivedAt` and `dropped` repeat `lifecycle`. */
  missing: z.boolean().optional(),
  archived: z.boolean(),
  archivedAt: z.number().optional(),
  /** What its archive does not hold. */
  dropped: z.array(sizedPathSchema).optional(),
  createdAt: z.number(),
})
export type Task = z.infer<typeof taskSchema>

export const stateSchema = z.enum(['starting', 'idle', 'busy', 'waiting', 'unknown', 'stopping', 'exited'])
export type State = z.infer<typeof stateSchema>

/** The source that decided a state. */
export const evidenceSchema = z.enum([
  'process',
  'protocol',
  'osc7501',
  'status-file',
  'hooks',
  'title',
  'screen',
  'foreground',
  'none',
])
export type Evidence = z.infer<typeof evidenceSchema>

export const outcomeSchema = z.enum(['done', 'interrupted', 'failed'])
export type Outcome = z.infer<typeof outcomeSchema>

export const stopEvidenceSchema = z.enum(['clean', 'forced', 'unverified'])
export type StopEvidence = z.infer<typeof stopEvidenceSchema>

export const deliverySchema = z.enum(['confirmed', 'queued', 'unconfirmed'])
export type Delivery = z.infer<typeof deliverySchema>

const queuedPromptSchema = z.object({
  id: z.string(),
  preview: z.string(),
  /** An `unconfirmed` one was sent, but the agent was not seen to start on it. It is never sent again unasked. */
  status: z.enum(['queued', 'paused', 'sending', 'unconfirmed']),
  /** Why the first in line has not been sent. */
  waits: z.string().optional(),
  /** What it waits for is up to the user. */
  isBlocked: z.boolean().optional(),
  /** It was paused because the turn before it failed or was stopped. Later prompts do not wait behind it. */
  isSetAside: z.boolean().optional(),
})
export type QueuedPrompt = z.infer<typeof queuedPromptSchema>

export const modeSchema = z.enum(['terminal', 'chat'])
export type Mode = z.infer<typeof modeSchema>

export const sessionSchema = z.object({
  id: z.string(),
  provider: z.string(),
  mode: modeSchema,
  name: z.string(),
  projectId: z.string().optional(),
  taskId: z.string().optional(),
  cwd: z.string(),
  model: z.string().optional(),
  reasoning: z.string().optional(),
  permissions: z.string().optional(),
  /** While that is `plan`: what it was before. */
  beforePlan: z.string().optional(),
  profile: z.string().optional(),
  /** The session that started it through `muster mcp`. */
  parentId: z.string().optional(),
  /** How many agents stand between it and the user. */
  depth: z.number().optional(),
  capabilities: z.array(capabilitySchema).optional(),
  lock: lockSchema.optional(),
  usage: usageSchema.optional(),
  /** What its last rewind took back, for as long as that can be undone. */
  rewound: z.object({ messages: z.number(), files: z.boolean() }).optional(),
  /** The usage limit that stopped its last turn. With `isGuess`, its agent gave no time, and `resetsAt` is one to try again at. */
  limit: z
    .object({ resetsAt: z.number(), isGuess: z.boolean().optional(), continues: z.boolean().optional() })
    .optional(),
  /** Set when it runs a command from `muster.json`. */
  role: z.enum(['setup', 'run']).optional(),
  state: stateSchema,
  since: z.number(),
  evidence: evidenceSchema,
  detail: z.string().optional(),
  outcome: outcomeSchema.optional(),
  /** Its last turn did not finish. This outlasts a stop, a resume and a restart, until its next turn. */
  trouble: z.object({ kind: z.enum(['failed', 'cut-off']), detail: z.string().optional() }).optional(),
  /** It has a first prompt that it has not begun on. */
  expectsTurn: z.boolean().optional(),
  /** It is `idle` and has no process. A prompt, a key or opening it wakes it on the same conversation. */
  asleep: z.boolean().optional(),
  /** Whether it is meant to be running, whatever its `state`. A quit or a crash does not change this. */
  wish: z.enum(['running', 'stopped']),
  unread: z.boolean(),
  pid: z.number().optional(),
  /** The agent's own id for the conversation, which a resume continues. */
  conversationId: z.string().optional(),
  /** An agent that the user started by hand in this shell. */
  guest: z.object({ provider: z.string(), name: z.string(), exited: z.boolean() }).optional(),
  exit: z.object({ code: z.number().nullable(), signal: z.string().nullable() }).optional(),
  stop: stopEvidenceSchema.optional(),
  /** The bytes that its processes use, while that is above the limit in the settings. */
  memoryOverLimit: z.number().optional(),
  /** How many jobs its agent has left running in the background, where it says so. */
  jobs: z.number().optional(),
  queue: z.array(queuedPromptSchema).optional(),
  createdAt: z.number(),
})
export type Session = z.infer<typeof sessionSchema>

export const providerSchema = z.object({
  id: z.string(),
  name: z.string(),
  kind: z.enum(['agent', 'shell', 'custom']),
  installed: z.boolean(),
  path: z.string().optional(),
  version: z.string().optional(),
  problem: z.string().optional(),
  /** The command that installs it. */
  install: z.string().optional(),
  /** The command that signs in to it. */
  signIn: z.string().optional(),
  /** Set when it is older than the oldest release that is tested, with the command that upgrades it. */
  outdated: z.object({ oldestTested: z.string(), upgrade: z.string().optional() }).optional(),
  canChat: z.boolean().optional(),
  canProbe: z.boolean().optional(),
  isUntested: z.boolean().optional(),
  takesNoPrompt: z.boolean().optional(),
  /** In a terminal too, a first prompt can be one of its commands. */
  startsWithCommands: z.boolean().optional(),
  /** The permission modes that a launch profile can ask of it. */
  permissions: z.array(z.string()).optional(),
  /** Those of them that it cannot be started in, in a terminal. */
  chatOnlyPermissions: z.array(z.string()).optional(),
})
export type ProviderInfo = z.infer<typeof providerSchema>

/** What an agent offers in one folder. */
export const providerContextSchema = z.object({
  models: z.array(
    z.object({ id: z.string(), name: z.string().optional(), reasoning: z.array(z.string()).optional() }),
  ),
  defaultModel: z.string().optional(),
  primaryAgent: z.string().optional(),
  signedIn: z.boolean().optional(),
  commands: z.array(chatCommandSchema).optional(),
})
export type ProviderContext = z.infer<typeof providerContextSchema>

export const taskProcessSchema = z.object({
  pid: z.number(),
  start: z.number(),
  ppid: z.number(),
  name: z.string(),
  command: z.string(),
  /** Empty for what Muster itself started for the task: git with its hooks and filters, or a check. */
  sessionId: z.string(),
  /** It has outlived its session: detached from a shell, or on the spare list. */
  isLeft: z.boolean(),
  /** Of one core, since the previous listing. */
  cpuPercent: z.number().optional(),
  memoryBytes: z.number(),
  ports: z.array(z.number()),
})
export type TaskProcess = z.infer<typeof taskProcessSchema>

/** Something about the user's data that they must be told. One that `isOngoing` goes when its cause does. */
export const noticeSchema = z.object({ id: z.string(), text: z.string(), isOngoing: z.boolean().optional() })
export type Notice = z.infer<typeof noticeSchema>

/** One entry of the change log. */
export type Change =
  | { type: 'project.updated'; projectId: string; project: Project }
  | { type: 'project.removed'; projectId: string }
  | { type: 'task.updated'; projectId: string; taskId: string; task: Task }
  | { type: 'task.removed'; projectId: string; taskId: string }
  | { type: 'session.updated'; projectId?: string; sessionId: string; session: Session }
  | { type: 'session.removed'; projectId?: string; taskId?: string; sessionId: string }
  | { type: 'settings.updated' }
  /** `requests.list` has changed. */
  | { type: 'requests.updated' }
  | { type: 'notices.updated' }
  | { type: 'web.updated' }
  /** `backlog.status` has changed. */
  | { type: 'backlog.updated' }
  | { type: 'schedules.updated' }
  | { type: 'checkpoints.updated'; taskId: string }
  | { type: 'reviews.updated'; taskId: string }
  | { type: 'timeline.updated'; taskId: string }
  | { type: 'conflicts.updated'; projectId: string }

/** `reload` means that the log no longer reaches back far enough: list everything again. */
export type EngineEvent = { seq: number } & (Change | { type: 'reload' })
