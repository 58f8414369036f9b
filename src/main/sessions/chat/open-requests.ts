import type { Answer, Question } from '../../providers/asking'
import type { Requests } from '../requests'

/** What one chat agent is waiting on. */
export class OpenRequests {
  private readonly open = new Set<{ title: string; cancel: AbortController }>()

  constructor(
    private readonly requests: Requests,
    private readonly sessionId: string,
    private readonly onChange: (titles: string[]) => void,
  ) {}

  async ask(question: Question, signal?: AbortSignal): Promise<Answer | undefined> {
    const entry = {
      title: question.command ? `Approve: ${question.command}` : question.title,
      cancel: new AbortController(),
    }
    const withdrawn = AbortSignal.any([entry.cancel.signal, ...(signal ? [signal] : [])])
    const answered = this.requests.ask(this.sessionId, question, withdrawn)
    this.open.add(entry)
    this.report()
    const answer = await answered
    this.open.delete(entry)
    this.report()
    return answer
  }

  withdraw(): void {
    if (this.open.size === 0) return
    for (const { cancel } of this.open) cancel.abort()
    this.open.clear()
    this.report()
  }

  private report(): void {
    this.onChange(Array.from(this.open, ({ title }) => title))
  }
}
