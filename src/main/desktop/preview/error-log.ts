import { PREVIEW_LIMITS } from '@shared/preview'
import type { PageError } from '@shared/preview'

const clip = (text: string): string =>
  text.length > PREVIEW_LIMITS.errorLength ? `${text.slice(0, PREVIEW_LIMITS.errorLength)}…` : text

/** A page's errors, each once. It keeps the first ones, which tend to cause the rest. */
export class ErrorLog {
  private readonly kept = new Map<string, PageError>()
  leftOut = 0

  get errors(): PageError[] {
    return Array.from(this.kept.values(), (error) => ({ ...error }))
  }

  get count(): number {
    return this.kept.size
  }

  /** Says whether `count` has changed. */
  add(message: string, where?: string): boolean {
    const [text, source] = [clip(message), where && clip(where)]
    const key = JSON.stringify([text, source])
    const known = this.kept.get(key)
    if (known) known.count++
    else if (this.kept.size >= PREVIEW_LIMITS.errors) this.leftOut++
    else return Boolean(this.kept.set(key, { text, source, count: 1 }))
    return false
  }
}
