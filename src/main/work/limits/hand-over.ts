import type { ChatItem } from '@shared/chat'
import { LIMITS } from '@shared/limits'
import type { Session } from '@shared/model'
import type { Conversations } from '../../sessions/chat/conversations'
import type { TaskContext } from '../../tasks/context'
import { Brief } from '../../transcripts/documents'
import type { Briefing } from '../../transcripts/documents'
import type { Transcripts } from '../../transcripts/transcripts'
import { withChangedFiles } from '../changed-files'
import { AFTER_RESET } from '../continue-later'
import type { Choice } from './stand-in'

const fits = (prompt: string): boolean => Buffer.byteLength(prompt) <= LIMITS.promptBytes

/** Gives a task's work to another agent, in the same folder. */
export class HandOver {
  constructor(
    private readonly context: TaskContext,
    private readonly parts: { transcripts: Transcripts; conversations: Conversations },
  ) {}

  async begin(from: Session, successorId: string, params: Choice, signal: AbortSignal): Promise<void> {
    const { sessions } = this.context
    const { id, taskId, parentId, depth } = from
    const prompt = await this.promptFor(from)
    signal.throwIfAborted()
    // Claude Code goes on by itself at the reset, and would then work beside its successor.
    if ((await sessions.stop(id)).stop === 'unverified')
      throw new Error(`${from.name} could not be shown to have ended.`)
    signal.throwIfAborted()
    sessions.carryingOn.emit(successorId)
    const { images } = sessions.runs.recipes.get(id) ?? {}
    await sessions.create({ ...params, taskId, prompt }, { id: successorId, images, parentId, depth })
  }

  /** The prompts that waited follow the work. It can be repeated. */
  complete({ id, queue = [] }: Session, successorId: string): void {
    const { store, sessions } = this.context
    for (const prompt of queue.filter(({ status }) => status !== 'unconfirmed')) {
      const { queue: waiting = [] } = store.sessions.get(successorId)
      const images = this.parts.conversations.images(id).get(prompt.id)
      const moved = sessions.prompts.draft(
        successorId,
        sessions.prompts.text(id, prompt.id),
        images,
        prompt.id,
      )
      const status = prompt.status === 'paused' && !prompt.isSetAside ? 'paused' : 'queued'
      if (waiting.every((other) => other.id !== prompt.id))
        store.sessions.update(successorId, { queue: [...waiting, { ...moved.prompt, status }] }, moved.keep)
    }
    sessions.dismiss(id)
    sessions.prompts.advance(successorId)
  }

  /** Work that was never begun needs no brief, but its own prompt. */
  private async promptFor(session: Session): Promise<string> {
    const sent = this.context.sessions.prompts.ofLastTurn(session.id)?.text
    const whole = await this.briefingOf(session, LIMITS.promptBytes)
    const asked = whole.unanswered?.filter((text) => !text.startsWith(AFTER_RESET)) ?? []
    // A transcript also holds what `beforeTurn` has added.
    const own = asked.length === 1 && sent && sent !== AFTER_RESET ? sent : asked.join('\n\n')
    if (own && fits(own)) return own
    const brief = await withChangedFiles(this.context, session.cwd, whole)
    return fits(brief) ? brief : withChangedFiles(this.context, session.cwd, await this.briefingOf(session))
  }

  private async briefingOf(session: Session, goalLength?: number): Promise<Briefing> {
    const { store, sessions } = this.context
    const { transcripts } = this.parts
    const { id, provider, guest, conversationId = '', mode, taskId = '' } = session
    const locator = {
      provider: guest?.provider ?? provider,
      id: conversationId,
      home: sessions.runs.recipes.get(id)?.home,
    }
    // Many agents keep no transcript that can be read.
    const stored = await transcripts
      .wanted(locator)
      .then((wanted) => transcripts.library.call('brief', { ...wanted, goalLength }))
      .catch(() => undefined)
    if (stored && stored.unanswered?.length !== 0) return stored

    const brief = new Brief(goalLength)
    for (const item of mode === 'chat' ? this.itemsOf(id) : []) {
      if (item.kind === 'user' || item.kind === 'assistant') brief.add({ role: item.kind, text: item.text })
      if (item.kind === 'tool') brief.add({ role: 'tool_call', text: '' })
    }
    if (brief.result().unanswered?.length !== 0) return brief.result()
    const { title } = store.tasks.get(taskId)
    const sent = sessions.prompts.ofLastTurn(id)?.text
    brief.add({ role: 'user', text: sent && sent !== AFTER_RESET ? `${title}\n\n${sent}` : title })
    return { ...brief.result(), unanswered: undefined }
  }

  private itemsOf(id: string): ChatItem[] {
    const pages: ChatItem[][] = []
    for (let before: number | undefined; before !== 0;) {
      const { items } = this.parts.conversations.of(id).page(before)
      pages.unshift(items)
      before = items[0]?.position ?? 0
    }
    return pages.flat()
  }
}
