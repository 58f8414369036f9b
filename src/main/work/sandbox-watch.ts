import { readdirSync, rmSync, watch } from 'node:fs'
import type { FSWatcher } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { z } from 'zod'
import type { Lifetime } from '@shared/emitter'
import { MusterError, messageOf } from '@shared/errors'
import type { Session, Task } from '@shared/model'
import { removePlaceholders } from '../git/placeholders'
import { isFolder, readJson, removeFolder } from '../store/files'
import { findCheckout } from '../tasks/checkout'
import type { TaskContext } from '../tasks/context'
import { KeyedQueue } from '../tasks/keyed-queue'
import { blockSchema, blocksIn, describeBlocks, phraseOf } from '../tasks/sandbox/blocks'
import type { Block } from '../tasks/sandbox/blocks'
import { takeOffer } from '../tasks/sandbox/private-git'
import { gitOf } from '../tasks/unread'
import type { Transcripts } from '../transcripts/transcripts'

/** An agent writes its transcript a moment after its turn has ended. */
const TRANSCRIPT_DELAY_MS = 1000

interface Parts {
  transcripts: Transcripts
}

/** Takes in what comes out of sandboxes: their commits, and word of what they have blocked. */
export class SandboxWatch {
  private readonly watchers = new Map<string, FSWatcher[]>()
  private readonly offers = new KeyedQueue()
  private isClosed = false

  constructor(
    private readonly context: TaskContext,
    private readonly parts: Parts,
    lifetime: Lifetime,
  ) {
    const { store, sessions, sandboxes, log } = context
    sandboxes.onUse = (taskId) => this.watch(taskId)
    lifetime.own(
      () => {
        this.isClosed = true
        for (const taskId of this.watchers.keys()) this.unwatch(taskId)
      },
      sessions.runs.turnEnded.on(({ sessionId }) => {
        const session = store.sessions.find(sessionId)
        if (session && this.context.sessions.isSandboxed(session))
          this.readTurn(session).catch((error: unknown) => log(`Could not read a turn: ${messageOf(error)}`))
      }),
      store.log.appended.on((change) => {
        if (change.type === 'session.updated' && change.session.stop) this.sweep(change.session.taskId)
        const isGone =
          change.type === 'task.removed' || (change.type === 'task.updated' && change.task.archived)
        if (isGone) this.clear(change.taskId)
      }),
    )
  }

  /** Settles what a killed engine has left. */
  async recover(): Promise<void> {
    for (const { id, isSandboxed, archived } of this.context.store.tasks.all()) {
      if (isSandboxed && archived) this.clear(id)
      if (!isSandboxed || archived) continue
      this.sweep(id)
      this.readReports(id)
      await this.takeCommits(id)
    }
  }

  leave(taskId: string): Task {
    const { store } = this.context
    const { title, isSandboxed } = store.tasks.get(taskId)
    if (!isSandboxed) return store.tasks.get(taskId)
    const agent = store.sessions
      .of(taskId)
      .find((one) => one.state !== 'exited' && this.context.sessions.isSandboxed(one))
    if (agent)
      throw new MusterError(
        'conflict',
        `${agent.name} is sandboxed in "${title}". Stop it, or change its permissions, first.`,
      )
    store.timeline.add(
      taskId,
      'sandbox',
      'It has left the sandbox. Its set-up, check and git hooks run as you.',
    )
    return store.tasks.update(taskId, { isSandboxed: undefined })
  }

  private watch(taskId: string): void {
    if (this.watchers.has(taskId) || this.isClosed) return
    const folder = this.context.sandboxes.folderOf(taskId)
    const watchers = [
      watch(join(folder, 'git'), (_, name) => name === 'offer' && void this.takeCommits(taskId)),
      watch(join(folder, 'reports'), () => this.readReports(taskId)),
    ]
    for (const watcher of watchers) watcher.on('error', () => this.unwatch(taskId))
    this.watchers.set(taskId, watchers)
  }

  private unwatch(taskId: string): void {
    for (const watcher of this.watchers.get(taskId) ?? []) watcher.close()
    this.watchers.delete(taskId)
  }

  private clear(taskId: string): void {
    const { sandboxes } = this.context
    this.unwatch(taskId)
    for (const folder of [sandboxes.tempOf(taskId), join(sandboxes.folderOf(taskId), 'cache')])
      if (isFolder(folder)) removeFolder(folder).catch(() => undefined)
  }

  /** An agent that is killed in a command leaves them behind. */
  private sweep(taskId = ''): void {
    const { tasks, sessions } = this.context.store
    const task = tasks.find(taskId)
    if (!task?.isSandboxed || task.lifecycle.state !== 'active') return
    if (!sessions.of(taskId).some((one) => one.state !== 'exited' && this.context.sessions.isSandboxed(one)))
      removePlaceholders(task.path)
  }

  private takeCommits(taskId: string): Promise<void> {
    const { store, git, sandboxes } = this.context
    return this.offers.run(taskId, async () => {
      const task = store.tasks.find(taskId)
      const root = task && findCheckout(store, task)
      if (!root || this.isClosed) return
      await takeOffer(gitOf(git, task), root, join(sandboxes.folderOf(taskId), 'git')).catch(
        (error: unknown) => {
          const text = `A commit from the sandbox was not taken, and its changes stay uncommitted. ${messageOf(error)}`
          if (!this.isClosed && store.tasks.find(taskId)) store.timeline.add(taskId, 'sandbox', text)
        },
      )
    })
  }

  private readReports(taskId: string): void {
    const folder = join(this.context.sandboxes.folderOf(taskId), 'reports')
    for (const name of isFolder(folder) ? readdirSync(folder) : []) {
      if (!name.endsWith('.json')) continue
      this.tell(taskId, z.array(blockSchema).safeParse(readJson(join(folder, name))).data ?? [])
      rmSync(join(folder, name), { force: true })
    }
  }

  private async readTurn(session: Session): Promise<void> {
    const outputs = await this.outputsOf(session)
    const hidden = await this.context.sandboxes.hiddenPaths()
    this.tell(session.taskId ?? '', blocksIn(outputs.join('\n'), hidden))
  }

  /** From the transcript, since a chat is not told of a command that never started. */
  private async outputsOf({ id, provider }: Session): Promise<string[]> {
    const { store, sessions } = this.context
    const { transcripts } = this.parts
    await delay(TRANSCRIPT_DELAY_MS, undefined, { ref: false })
    const conversationId = this.isClosed ? undefined : store.sessions.find(id)?.conversationId
    if (!conversationId) return []
    const locator = { provider, id: conversationId, home: sessions.runs.recipes.get(id)?.home }
    return transcripts.library.call('lastOutputs', await transcripts.wanted(locator))
  }

  /** Each is named once, however often it is tried. */
  private tell(taskId: string, blocks: Block[]): void {
    const { tasks, timeline } = this.context.store
    if (this.isClosed || blocks.length === 0 || !tasks.find(taskId)) return
    const said = timeline.of(taskId).flatMap(({ kind, text }) => (kind === 'sandbox' ? text : []))
    const isKnown = (block: Block): boolean =>
      [',', '. ', ' and '].some((end) => said.some((text) => `${text} `.includes(phraseOf(block) + end)))
    const fresh = blocks.filter((block) => !isKnown(block))
    if (fresh.length > 0) timeline.add(taskId, 'sandbox', describeBlocks(fresh))
  }
}
