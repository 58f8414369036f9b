import { randomUUID } from 'node:crypto'
import { dirname, join, sep } from 'node:path'
import { messageOf } from '@shared/errors'
import { REVIEW_LIMITS } from '@shared/findings'
import { oneLine } from '@shared/text'
import { startChild } from '../../processes/child'
import type { Environment } from '../../processes/environment'
import type { Answer, Question } from '../../providers/asking'
import type { BaseRequest } from '../../providers/base-request'
import type { Channel, ChatDriver, ChatEvent, ChatSupport } from '../../providers/chat'
import type { Provider } from '../../providers/provider'
import { fieldsOf, stringOf } from '../../providers/transcript'
import { ChatProcess } from '../../sessions/chat/chat-process'
import { launchRequest, programOf } from '../../sessions/launch-plan'
import type { LaunchServices, LaunchSpec } from '../../sessions/launch-plan'
import { describeFailure } from '../../sessions/run'
import { removeFolder } from '../../store/files'

const START_MS = 60_000
const ACTIVITY_LENGTH = 120
/** The strictest first. */
const RESTRICTED_MODES = [/\bread[-_]?only$/i, /\bplan$/i, /\bask$/i]
const REFUSAL = 'This is a review, and nobody is there to ask. Only read, and give your findings.'

export type ReviewerServices = Omit<LaunchServices, 'mcp'> & { storageFolder: string }

export interface Agent {
  provider: Provider
  chat: ChatSupport
  model?: string
  args: string[]
  env: Environment
}

/** Some agents pass on the body of an API's answer as it came. */
function inWords(failure: string): string {
  try {
    return stringOf(fieldsOf(fieldsOf(JSON.parse(failure)).error).message) || failure
  } catch {
    return failure
  }
}

/** One turn of an agent that may only read. It is no session, so nothing can take it for a task's own agent. */
export class Reviewer {
  /** What it asked to do, all of which was refused. */
  readonly refused: string[] = []
  /** Otherwise it has no mode that only reads, and only the copy keeps it from the task. */
  isRestricted = false
  private readonly said = new Map<string, string>()
  private saidLength = 0
  private speaking: string | undefined
  private modes: string[] = []
  private readonly spec: LaunchSpec
  private spawning: Promise<ChatProcess> | undefined
  private process: ChatProcess | undefined
  private driver: ChatDriver | undefined
  private isOver = false
  private isInTurn = false
  /** Without a reason, it has answered. */
  private end: (failure?: string) => void = () => undefined

  constructor(
    private readonly services: ReviewerServices,
    private readonly agent: Agent,
    private readonly place: { taskId: string; folder: string },
    private readonly onActivity: (activity: string) => void,
  ) {
    const { provider, model, args, env } = agent
    this.spec = {
      sessionId: randomUUID(),
      provider,
      model,
      cwd: place.folder,
      args,
      permissions: provider.readOnly?.permissions,
      // The data folder may itself lie in a repository.
      env: { ...env, GIT_CEILING_DIRECTORIES: dirname(place.folder) },
    }
  }

  get messages(): string[] {
    return Array.from(this.said.values(), (text) => text.trim()).filter(Boolean)
  }

  /** Resolves to why it gave no answer, if it did not. Its processes have ended by then. */
  async run(prompt: string, signal: AbortSignal): Promise<string | undefined> {
    signal.throwIfAborted()
    const ended = new Promise<string | undefined>((resolve) => (this.end = resolve))
    signal.addEventListener('abort', () => this.end('It was stopped.'))
    const timers = [
      setTimeout(() => this.driver ?? this.fail(`It did not start within ${START_MS / 1000} s`), START_MS),
      setTimeout(
        () => this.end(`It did not finish within ${REVIEW_LIMITS.minutes} minutes.`),
        REVIEW_LIMITS.minutes * 60_000,
      ),
    ]
    this.begin(prompt).catch((error: unknown) => this.end(`It could not start: ${messageOf(error)}`))
    const failure = await ended
    this.isOver = true
    timers.forEach(clearTimeout)

    // Claude Code would finish its turn before it heeded the end of its input.
    if (this.isInTurn) this.driver?.interrupt().catch(() => undefined)
    await (await this.spawning?.catch(() => undefined))?.child.stop()
    await removeFolder(join(this.services.scratchFolder, this.spec.sessionId))
    return failure
  }

  private async begin(text: string): Promise<void> {
    const { provider, chat } = this.agent
    // Without Muster's own server, through which it could start or prompt other agents.
    const usual = await launchRequest({ ...this.services, mcp: () => undefined }, this.spec)
    const request = {
      ...usual,
      args: [...usual.args, ...(provider.readOnly?.args?.(usual) ?? [])],
      env: { ...usual.env, ...provider.readOnly?.env?.(usual.env) },
    }
    const driver = await chat.start({
      ...request,
      permissions: this.spec.permissions,
      onlyReads: true,
      storage: join(this.services.storageFolder, provider.id),
      open: (args, env) => this.spawn(request, args, env),
      emit: (event) => this.receive(event),
      ask: async (question) => this.refuse(question),
    })
    const mode = RESTRICTED_MODES.flatMap((pattern) => this.modes.filter((id) => pattern.test(id)))[0]
    if (!this.spec.permissions && mode && !(await driver.apply({ setting: 'permissions', value: mode })))
      throw new Error(`It would not go into its "${mode}" mode.`)
    this.isRestricted = Boolean(provider.readOnly ?? mode)
    if (this.isOver) return
    this.driver = driver
    this.isInTurn = true
    this.onActivity('Reading the changes')
    await driver.prompt({ id: randomUUID(), text, images: [] })
  }

  private spawn({ installation, env }: BaseRequest, args: string[], own?: Environment): Promise<Channel> {
    if (this.isOver) return Promise.reject(new Error('It was stopped.'))
    const program = programOf(this.spec, [installation.executable, ...args], { ...env, ...own })
    const spec = { ...program, lifetime: 'session', label: 'review', owner: this.place.taskId } as const
    return (this.spawning = startChild(this.services.processes.trees, spec).then(
      (child) =>
        (this.process = new ChatProcess(child, program.env, {
          stray: () => undefined,
          broken: (reason) => this.fail(reason),
          exited: (exit) => this.fail(describeFailure(exit) ?? 'It exited before it had answered'),
        })),
    ))
  }

  private fail(reason: string): void {
    const words = this.process?.lastWords()
    this.end(words ? `${reason}: ${words}` : `${reason}.`)
  }

  private refuse({ options, title, command }: Question): Answer | undefined {
    this.refused.push(oneLine(command ?? title, ACTIVITY_LENGTH))
    const option = options.find(({ effect }) => effect === 'deny')
    return option && { option, more: [], text: REFUSAL }
  }

  private receive(event: ChatEvent): void {
    if (this.isOver) return
    if (event.type === 'options') this.modes = event.options.permissions?.map(({ id }) => id) ?? this.modes
    if (!this.isInTurn) return
    if (event.type === 'text' && event.kind === 'assistant') return this.hear(event)
    if (event.type === 'text') this.onActivity('Thinking')
    if (event.type === 'tool') {
      this.speaking = undefined
      const activity = (event.command ?? event.title)?.replaceAll(this.place.folder + sep, '')
      if (activity) this.onActivity(oneLine(activity, ACTIVITY_LENGTH))
    }
    if (event.type === 'notice') this.onActivity(oneLine(event.text, ACTIVITY_LENGTH))
    if (event.type !== 'turn-ended') return
    this.isInTurn = false
    const failures = {
      done: undefined,
      interrupted: 'Its turn was interrupted.',
      failed: inWords(event.detail || 'Its turn failed.'),
    }
    this.end(failures[event.outcome])
  }

  private hear({ id, text, isWhole }: Extract<ChatEvent, { type: 'text' }>): void {
    const key = (this.speaking = id ?? this.speaking ?? randomUUID())
    const before = this.said.get(key) ?? ''
    const whole = isWhole ? text : before + text
    this.said.set(key, whole)
    this.saidLength += whole.length - before.length
    this.onActivity('Writing')
    if (this.saidLength > REVIEW_LIMITS.replyLength) this.end('Its reply grew too long.')
  }
}
