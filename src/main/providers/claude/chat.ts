import { randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { PERMISSIONS } from '@shared/choices'
import { maybe, maybeNumber, maybeText } from '../actions'
import { commandIn } from '../chat'
import type { Branching, Change, Channel, ChatDriver, ChatEvent, ChatRequest, Message } from '../chat'
import { option } from '../provider'
import { decide, toolRequestSchema } from './approval'
import { claudeBranching } from './branching'
import { commandsSchema, listedCommands } from './commands'
import type { ClaudeCommands } from './commands'
import { OWN_MODES, PERMISSION_MODES, STREAM_FLAGS, commonFlags, sourceOf } from './flags'
import { controlClient } from './control'
import type { Control } from './control'
import { ClaudeMessages } from './messages'
import { modelSchema } from './probe'
import { sandboxLaunch } from './sandbox'
import { replayTranscript, transcriptOf, trustsFolder } from './stored'
import { allowancesIn, usageIn } from './usage'

const lineSchema = z.object({
  type: z.string(),
  subtype: maybeText,
  request_id: maybeText,
  request: maybe(z.looseObject({ subtype: z.string() })),
  session_id: maybeText,
  model: maybeText,
  permissionMode: maybeText,
  state: maybeText,
  uuid: maybeText,
  isReplay: maybe(z.boolean()),
  commands: maybe(commandsSchema),
  content: maybeText,
  prevent_continuation: maybe(z.boolean()),
  compact_metadata: maybe(z.object({ post_tokens: maybeNumber })),
  tasks: maybe(z.array(z.unknown())),
  attempt: maybeNumber,
  error: maybeText,
  is_error: maybe(z.boolean()),
  terminal_reason: maybeText,
  result: maybeText,
  errors: maybe(z.array(z.string())),
})
type Line = z.infer<typeof lineSchema>
type Ending = Extract<ChatEvent, { type: 'turn-ended' }>

const modeOf = (permissions: string | undefined): string | undefined =>
  Object.entries(PERMISSION_MODES).find(([id]) => id === permissions)?.[1] ?? permissions
/** In a sandbox it is held whatever mode it reports, and must be started so again. */
const permissionsOf = (mode: string | undefined, { sandbox }: ChatRequest): string | undefined =>
  sandbox && mode && mode !== 'plan'
    ? 'sandboxed'
    : (Object.entries(PERMISSION_MODES).find(([, own]) => own === mode)?.[0] ?? mode)

/** An API error is reported as a success that `is_error`. */
function endingOf({ is_error: isError, terminal_reason: reason, result, errors }: Line): Ending {
  if (reason?.startsWith('aborted')) return { type: 'turn-ended', outcome: 'interrupted' }
  return isError
    ? { type: 'turn-ended', outcome: 'failed', detail: result ?? errors?.join(' ') }
    : { type: 'turn-ended', outcome: 'done' }
}

class ClaudeChat implements ChatDriver {
  readonly control: Control
  readonly branching: Branching
  private commands: ClaudeCommands = []
  private conversationId: string | undefined
  /** The prompt of this turn. A message that is sent again needs a new uuid, or it would be taken for a repeat. */
  private promptUuid = ''
  mode: string | undefined
  efforts: string[] = []
  /** It reads the project's own settings, so a rule that is stored there holds. */
  keepsRules = false
  private readonly messages = new ClaudeMessages()
  private readonly steered = new Set<string>()
  private readonly asking = new Map<string, AbortController>()
  /**
   * Whether it reports its own state. That marks a turn's end better than a result, of which steering or
   * background work can cause several.
   */
  private reportsState = false
  private chosenModel: string | undefined
  private modelInUse: string | undefined
  private ending: Ending | undefined
  /** Why a hook has refused this turn's prompt. Its result still says that all went well. */
  private refusal: string | undefined

  constructor(
    private readonly channel: Channel,
    private readonly request: ChatRequest,
  ) {
    this.chosenModel = request.model
    this.conversationId = sourceOf(request)
    this.branching = claudeBranching(() => transcriptOf(this.conversationId, request.env))
    this.control = controlClient(channel, (message) => this.receive(message))
  }

  async prompt(message: Message): Promise<void> {
    const change = this.changeIn(message.text)
    if (change) return this.applyTyped(change)
    this.promptUuid = randomUUID()
    this.send(message, this.promptUuid)
    if (message.id) this.request.emit({ type: 'joined', messageId: message.id, anchor: this.promptUuid })
  }

  /** Claude Code would make these changes without saying so, and only for this process. */
  private changeIn(text: string): Change | undefined {
    const { name, rest: value = '' } = commandIn(text) ?? {}
    if (name === 'model' && /^\w\S*$/.test(value)) return { setting: 'model', value }
    return name === 'effort' && this.efforts.includes(value) ? { setting: 'reasoning', value } : undefined
  }

  private async applyTyped(change: Change): Promise<void> {
    const { emit } = this.request
    await this.apply(change)
    emit({ type: 'setting', change })
    emit({ type: 'notice', text: `The ${change.setting} is now ${change.value}.` })
    emit({ type: 'turn-ended', outcome: 'done' })
  }

  offer(commands: ClaudeCommands): void {
    this.commands = commands
    this.request.emit({ type: 'commands', commands: listedCommands(commands) })
  }

  private send({ text, images }: Message, uuid: string): void {
    const blocks = images.map(({ mimeType, data }) => ({
      type: 'image',
      source: { type: 'base64', media_type: mimeType, data },
    }))
    const content = blocks.length > 0 ? [...blocks, ...(text ? [{ type: 'text', text }] : [])] : text
    this.channel.send({ type: 'user', uuid, message: { role: 'user', content } })
  }

  isCommand(text: string): boolean {
    const typed = commandIn(text)?.name ?? ''
    return this.commands.some(({ name, aliases }) => name === typed || aliases?.includes(typed))
  }

  async steer(message: Message): Promise<void> {
    this.steered.add(message.id)
    this.send(message, message.id)
  }

  compact(): Promise<void> {
    return this.prompt({ id: '', text: '/compact', images: [] })
  }

  async interrupt(): Promise<void> {
    // Or each would start a turn of its own.
    const cancels = Array.from(this.steered, (id) => ({ subtype: 'cancel_async_message', message_uuid: id }))
    this.steered.clear()
    await Promise.all([...cancels, { subtype: 'interrupt' }].map(this.control))
  }

  async apply({ setting, value }: Change): Promise<boolean> {
    // These need flags at launch, and so a new process.
    const isHeld = this.request.sandbox ? value !== 'plan' : value === 'sandboxed'
    if (setting === 'permissions' && (value === 'bypass' || isHeld)) return false
    await this.control(
      {
        model: { subtype: 'set_model', model: value },
        reasoning: { subtype: 'apply_flag_settings', settings: { effortLevel: value } },
        permissions: { subtype: 'set_permission_mode', mode: modeOf(value) },
      }[setting],
    )
    if (setting === 'model') this.chosenModel = value
    return true
  }

  private receive(message: object): void {
    const { emit } = this.request
    const line = lineSchema.safeParse(message).data
    if (line?.type === 'control_request') return void this.answer(line)
    if (line?.type === 'control_cancel_request') return this.asking.get(line.request_id ?? '')?.abort()
    if (line?.type === 'user' && line.uuid && line.isReplay) {
      this.steered.delete(line.uuid)
      if (line.uuid !== this.promptUuid) emit({ type: 'joined', messageId: line.uuid, anchor: line.uuid })
      return
    }
    if (line?.type === 'rate_limit_event')
      return emit({ type: 'usage', usage: { rateLimits: allowancesIn(message) } })
    if (line?.type === 'conversation_reset') {
      this.conversationId = undefined
      return emit({ type: 'cleared' })
    }
    if (line?.type === 'system') return this.fromSystem(line).forEach(emit)
    if (line?.type !== 'result') return this.messages.read(message).forEach(emit)

    emit({ type: 'usage', usage: usageIn(message, this.modelInUse) })
    const ending = endingOf(this.refusal ? { ...line, is_error: true, result: this.refusal } : line)
    this.refusal = undefined
    if (this.reportsState) this.ending = ending
    else emit(ending)
  }

  private fromSystem(line: Line): ChatEvent[] {
    const { subtype, session_id: id, model, permissionMode, state, attempt, error, content } = line
    const modeBefore = this.mode
    this.mode = permissionMode ?? modeBefore
    if (line.commands) this.offer(line.commands)
    if (subtype === 'init') {
      this.modelInUse = model
      this.conversationId = id
    }
    // It reports the full id behind an alias, which is not in its list of models, so the user's choice is kept.
    const current = {
      model: this.chosenModel ?? model,
      permissions: permissionsOf(permissionMode, this.request),
    }
    if (subtype === 'init' && id)
      return [
        { type: 'conversation', id },
        { type: 'options', options: { current } },
        { type: 'turn-started' },
      ]
    if (subtype === 'status' && current.permissions && permissionMode !== modeBefore)
      return [{ type: 'setting', change: { setting: 'permissions', value: current.permissions } }]
    if (subtype === 'background_tasks_changed') return [{ type: 'jobs', count: line.tasks?.length ?? 0 }]
    if (subtype === 'api_retry')
      return [{ type: 'notice', text: `The request failed (${error}). Retry ${attempt}…` }]
    if (subtype === 'compact_boundary')
      return [
        { type: 'notice', text: 'The conversation was compacted.' },
        { type: 'usage', usage: { contextTokens: line.compact_metadata?.post_tokens } },
      ]
    if (subtype === 'informational' && line.prevent_continuation) this.refusal = content
    else if (subtype === 'informational' && content) return [{ type: 'notice', text: content }]
    if (subtype !== 'session_state_changed') return []
    this.reportsState = true
    const { ending } = this
    if (state !== 'idle' || !ending) return []
    this.ending = undefined
    return [ending]
  }

  private async answer({ request_id: id = '', request }: Line): Promise<void> {
    const respond = (response: object): void =>
      this.channel.send({ type: 'control_response', response: { request_id: id, ...response } })
    const toolRequest = request?.subtype === 'can_use_tool' && toolRequestSchema.safeParse(request).data
    if (!toolRequest) return respond({ subtype: 'error', error: `Muster cannot answer ${request?.subtype}.` })
    const cancel = new AbortController()
    this.asking.set(id, cancel)
    const decision = await decide(toolRequest, this.request.ask, cancel.signal, this.keepsRules)
    this.asking.delete(id)
    if (cancel.signal.aborted) return
    if (decision?.behavior === 'deny' && toolRequest.tool_use_id)
      this.request.emit({ type: 'tool', id: toolRequest.tool_use_id, status: 'denied' })
    respond({
      subtype: 'success',
      response: decision ?? { behavior: 'deny', message: 'The user stopped this turn.', interrupt: true },
    })
  }
}

export async function startClaudeChat(request: ChatRequest): Promise<ChatDriver> {
  const { cwd, env, project, permissions, replay, emit } = request
  // This mode skips the trust dialog, and would run the hooks and servers that the project's settings name.
  const isTrusted = project?.isTrusted || trustsFolder(project?.path ?? cwd, env) || trustsFolder(cwd, env)
  const held = request.sandbox && sandboxLaunch(request, request.sandbox)
  const channel = await request.open(
    [
      ...STREAM_FLAGS,
      '--include-partial-messages',
      // It then repeats each message when it gives it to the model.
      '--replay-user-messages',
      ...option('--thinking-display', 'summarized'),
      ...option('--permission-prompt-tool', 'stdio'),
      ...option('--setting-sources', isTrusted ? undefined : 'user'),
      ...commonFlags(request),
      ...(held?.args ?? option('--permission-mode', modeOf(permissions))),
    ],
    { ...held?.env, CLAUDE_CODE_EMIT_SESSION_STATE_EVENTS: '1' },
  )
  const chat = new ClaudeChat(channel, request)
  const greeting = z
    .object({
      models: z.array(modelSchema),
      commands: maybe(commandsSchema),
      current_permission_mode: maybeText,
    })
    .safeParse(await chat.control({ subtype: 'initialize' })).data
  chat.offer(greeting?.commands ?? [])
  const models = greeting?.models.map(({ value, displayName, supportedEffortLevels }) => ({
    id: value,
    name: displayName,
    reasoning: supportedEffortLevels ?? [],
  }))
  chat.mode = greeting?.current_permission_mode
  chat.efforts = models?.flatMap(({ reasoning }) => reasoning) ?? []
  chat.keepsRules = isTrusted && !project?.isUnread && !held
  const current = { permissions: permissionsOf(greeting?.current_permission_mode, request) }
  const modes = [...PERMISSIONS.map((id) => ({ id })), ...OWN_MODES]
  emit({
    type: 'options',
    options: { models, reasoning: models?.[0]?.reasoning, permissions: modes, current },
  })

  const transcript = transcriptOf(sourceOf(request), env)
  if (transcript && replay) await replayTranscript(transcript, replay)
  if (
    !isTrusted &&
    !held &&
    ['.claude', '.mcp.json', 'CLAUDE.md'].some((name) => existsSync(join(cwd, name)))
  )
    emit({
      type: 'notice',
      text: 'This project’s own settings and instructions are left out, because Claude Code has not been told to trust it. Switch to terminal mode once to do that.',
    })
  return chat
}
