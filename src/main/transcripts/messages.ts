import { KiB, MiB } from '@shared/limits'
import type { MessagePage, TranscriptMessage } from '@shared/transcripts'
import type { ChatEvent } from '../providers/chat'

const LONGEST_TEXT = 256 * KiB
const LONGEST_OUTPUT = 64 * KiB
/** As escaped JSON, a page still fits in one message. */
const PAGE_LENGTH = 1.5 * MiB
const PAGE_MESSAGES = 2000

const cut = (text: string, length = LONGEST_TEXT): string =>
  text.length > length ? `${text.slice(0, length)}\n… (cut)` : text

/** An event of a stored conversation as messages, which never change afterwards. */
export function messagesOf(event: ChatEvent, at: number | undefined): TranscriptMessage[] {
  switch (event.type) {
    case 'user':
    case 'text':
    case 'notice': {
      if (!event.text.trim()) return []
      if (event.type === 'notice')
        return [{ role: 'system', text: cut(event.text), at, isError: event.isError }]
      return [{ role: event.type === 'user' ? 'user' : event.kind, text: cut(event.text), at }]
    }
    case 'plan': {
      const steps = event.steps.slice(0, 200).map((step) => ({ ...step, text: cut(step.text, KiB) }))
      return [{ role: 'plan', text: steps.map(({ text }) => text).join('\n'), steps, at }]
    }
    case 'tool': {
      const { id, title, command, input, diffs, output = '', status = 'running' } = event
      const callId = id.slice(0, 200)
      const patches = diffs
        ?.slice(0, 200)
        .map(({ path, patch }) => ({ path: cut(path, KiB), patch: cut(patch, LONGEST_TEXT / diffs.length) }))
      const messages: TranscriptMessage[] = []
      if (title !== undefined)
        messages.push({
          role: 'tool_call',
          text: cut(title, KiB),
          at,
          callId,
          command: command && cut(command),
          input: input && cut(input),
          diffs: patches,
        })
      if (status !== 'running')
        messages.push({
          role: 'tool',
          text: cut(output, LONGEST_OUTPUT),
          at,
          callId,
          isError: status !== 'done' || undefined,
          isDenied: status === 'denied' || undefined,
          // Only the result of a write tells what it replaced.
          diffs: title === undefined ? patches : undefined,
        })
      return messages
    }
    default:
      return []
  }
}

/** Everything in a message that can be read. */
export function fullText({ text, command, input, diffs = [] }: TranscriptMessage): string {
  if (!command && !input && diffs.length === 0) return text
  return [text, command, input, ...diffs.map(({ patch }) => patch)].filter(Boolean).join('\n')
}

/** A run of messages that never grows past one page, however long its conversation is. */
export class Window {
  private messages: { message: TranscriptMessage; length: number }[] = []
  private first = 0
  private length = 0
  /** How many messages have been added in all. */
  count = 0

  get isFull(): boolean {
    return this.length > PAGE_LENGTH || this.messages.length - this.first >= PAGE_MESSAGES
  }

  get from(): number {
    return this.count - (this.messages.length - this.first)
  }

  /** Drops the oldest messages once the page is full. */
  add(message: TranscriptMessage): void {
    while (this.isFull) this.length -= this.messages[this.first++]?.length ?? 0
    if (this.first > 100) {
      this.messages = this.messages.slice(this.first)
      this.first = 0
    }
    const length = fullText(message).length + 100
    this.messages.push({ message, length })
    this.length += length
    this.count++
  }

  page(from = this.from): MessagePage {
    return {
      from,
      messages: this.messages.slice(this.first + from - this.from).map(({ message }) => message),
    }
  }
}
