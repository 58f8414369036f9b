import type { ChatItem, UserItem } from '@shared/chat'
import type { Emitter, Unsubscribe } from '@shared/emitter'
import { messageOf } from '@shared/errors'
import type { ChatDriver } from '../../providers/chat'
import { PREPARATION_PATIENCE_MS, prepareTurn, withContext } from '../preparation'
import type { Step } from '../preparation'
import { WAITS_FOR } from '../prompt-target'
import type { Handover, Prompt, PromptTarget } from '../prompt-target'
import type { Conversation } from './conversation'
import { lockOf, statusOfTurn } from './turn'
import type { Turn, TurnSignal } from './turn'

export interface ChatHost {
  conversation: Conversation
  /** Fires with every signal, before anybody else hears of it. */
  signalled: Emitter<TurnSignal>
  turn(): Turn
  signal(signal: TurnSignal): void
  driver(): ChatDriver | undefined
  takesImages(): boolean
  steps(): Step[]
}

/** Takes a prompt through its turn's preparation to a chat agent, under the turn lock. */
export class ChatInput implements PromptTarget {
  readonly keepsPrompts = true
  /** Steered messages that the model has not been given yet. */
  private readonly joining = new Set<string>()
  /** Of those that it was given before the agent had said that it took them. */
  private readonly earlyAnchors = new Map<string, string | undefined>()
  private preparation: { cancel: AbortController; done: Promise<unknown> } | undefined

  constructor(private readonly host: ChatHost) {}

  obstacle(): string | undefined {
    const turn = this.host.turn()
    const { state } = statusOfTurn(turn)
    if (state !== 'idle' && state !== 'unknown')
      return WAITS_FOR[turn.phase === 'starting' ? 'starting' : state]
    return lockOf(turn) ? 'Waits for a change to be applied' : undefined
  }

  onChange(listener: () => void): Unsubscribe {
    return this.host.signalled.on(listener)
  }

  /** Not async: the message is stored and the lock is held by the time that this returns. */
  deliver(prompt: Prompt, onSlow: () => void): Promise<Handover> {
    const { conversation } = this.host
    const known = conversation.find(prompt.id)
    const item = (known ? { ...known, status: 'preparing' } : this.addItem(prompt, 'preparing')) as UserItem
    if (known) conversation.update(item)
    this.host.signal({ type: 'locked', lock: 'preparing' })
    return this.takeTurn(item, prompt, onSlow)
  }

  async steer(prompt: Prompt): Promise<boolean> {
    const driver = this.host.driver()
    const turn = this.host.turn()
    if (!driver?.steer || turn.lock !== 'turn' || statusOfTurn(turn).state !== 'busy') return false
    if (driver.isCommand?.(prompt.text)) return false
    this.joining.add(prompt.id)
    try {
      await driver.steer(prompt)
    } catch {
      // The turn has just ended.
      this.joining.delete(prompt.id)
      return false
    }
    this.addItem(prompt, this.joining.has(prompt.id) ? 'joining' : undefined)
    if (this.host.turn().lock !== 'turn') this.turnEnded()
    return true
  }

  /** It can come after the turn's end, from an agent that starts another turn for the message. */
  joined(id: string, anchor: string | undefined): void {
    this.joining.delete(id)
    const item = this.host.conversation.find(id)
    if (item?.kind === 'user') this.host.conversation.update({ ...item, anchor, status: undefined })
    else this.earlyAnchors.set(id, anchor)
  }

  turnEnded(): void {
    for (const id of this.joining) {
      const item = this.host.conversation.find(id)
      if (item?.kind === 'user' && item.status === 'joining')
        this.host.conversation.update({ ...item, status: 'not-sent' })
    }
  }

  /** Resolves once nothing of the preparation is running. */
  async cancelPreparation(): Promise<void> {
    this.preparation?.cancel.abort()
    await this.preparation?.done
  }

  private addItem({ id, text, images }: Prompt, status?: UserItem['status']): ChatItem {
    const anchor = this.earlyAnchors.get(id)
    this.earlyAnchors.delete(id)
    return this.host.conversation.add({
      kind: 'user',
      id,
      text,
      images: images.length || undefined,
      status,
      anchor,
    })
  }

  private async takeTurn(item: UserItem, prompt: Prompt, onSlow: () => void): Promise<Handover> {
    const { host } = this
    const cancel = new AbortController()
    const slow = setTimeout(onSlow, PREPARATION_PATIENCE_MS)
    const preparing = (async () =>
      prepareTurn(host.steps(), cancel.signal, (activity) => host.signal({ type: 'activity', activity })))()
    let finish = (): void => undefined
    this.preparation = { cancel, done: new Promise<void>((resolve) => (finish = resolve)) }
    try {
      const prepared = await preparing.finally(() => clearTimeout(slow))
      cancel.signal.throwIfAborted()
      const driver = host.driver()
      if (!driver || host.turn().phase !== 'ready') throw new Error('The agent has exited.')
      if (prompt.images.length > 0 && !host.takesImages()) throw new Error('This agent takes no images.')
      this.preparation = undefined
      const context = driver.isCommand?.(prompt.text) ? undefined : prepared.context
      for (const text of prepared.notices) host.conversation.folder.fold({ type: 'notice', text })
      host.conversation.update({ ...item, context, status: undefined })
      host.signal({ type: 'locked', lock: 'turn' })
      const started = this.turnStarts()
      await driver.prompt({ ...prompt, text: withContext(prompt.text, context) })
      return (await started) ? 'confirmed' : 'unconfirmed'
    } catch (error) {
      const detail = cancel.signal.aborted ? undefined : messageOf(error)
      host.conversation.update({ ...item, status: 'not-sent' })
      if (detail && host.turn().phase === 'ready')
        host.conversation.folder.fold({ type: 'notice', text: detail, isError: true })
      this.preparation = undefined
      host.signal({ type: 'abandoned', outcome: detail ? 'failed' : 'interrupted', detail })
      return 'unconfirmed'
    } finally {
      finish()
    }
  }

  private turnStarts(): Promise<boolean> {
    return new Promise((resolve) => {
      const unsubscribe = this.host.signalled.on(({ type }) => {
        if (!['turn-started', 'turn-ended', 'abandoned', 'stopping', 'exited'].includes(type)) return
        unsubscribe()
        resolve(type === 'turn-started' || type === 'turn-ended')
      })
    })
  }
}
