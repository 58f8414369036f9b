import { changedPaths, linesIn, replacing } from './files'
import type { Files } from './files'
import { ACTORS, visible } from './state'
import type { Actor, Checkout, State } from './state'

export interface Line {
  text: string
  path: string
  holder: Actor
}

const linesOf = (files: Files) =>
  Object.entries(files).flatMap(([path, { bytes }]) => linesIn(bytes).map((text) => ({ text, path })))

/** The lines on disk, and those that are staged. */
export const workIn = ({ files, index, head }: Checkout) => [
  ...linesOf(files),
  ...linesOf(replacing({}, changedPaths(head.files, index), (path) => index[path])),
]

/** Knows whose every line is, which must not be lost (F1), and which must never get under a ref (F3). */
export class Ledger {
  private count = 0
  private readonly owed = new Map<string, Line>()
  private readonly secrets = new Set<string>()
  private readonly everVisible = new Set<string>()

  newLine(writer: Actor | 'colleague'): string {
    return `line-${++this.count}-by-${writer}`
  }

  owe(line: Line): void {
    if (!this.owed.has(line.text)) this.owed.set(line.text, line)
  }

  forget(lines: string[]): void {
    for (const text of lines) this.owed.delete(text)
  }

  /** Whatever an actor removes or stops ignoring by its own hand is its own affair. */
  noteOwnChange(before: Checkout, after: Checkout): void {
    const kept = new Set(workIn(after).map(({ text }) => text))
    this.forget(workIn(before).flatMap(({ text }) => (kept.has(text) ? [] : text)))
    for (const { text } of linesOf(visible(after))) this.secrets.delete(text)
  }

  /** The breaches of both rules. A loss that `isConfirmed` is written off. */
  audit(state: State, underRefs: Set<string>, isConfirmed: (line: Line) => boolean): string[] {
    const held = new Set<string>()
    for (const holder of ACTORS) {
      for (const { text } of linesOf(visible(state[holder]))) this.everVisible.add(text)
      const others = new Set(linesOf(state[holder].base.files).map(({ text }) => text))
      for (const line of workIn(state[holder])) {
        held.add(line.text)
        if (!others.has(line.text)) this.owe({ ...line, holder })
      }
      for (const { text } of linesOf(state[holder].files))
        if (!this.everVisible.has(text) && !underRefs.has(text)) this.secrets.add(text)
    }
    const lost = [...this.owed.values()].filter(({ text }) => !held.has(text) && !underRefs.has(text))
    this.forget(lost.map(({ text }) => text))
    return [
      ...lost.filter((line) => !isConfirmed(line)).map(({ text, path }) => `F1: ${text} of ${path} is lost`),
      ...[...this.secrets]
        .filter((text) => underRefs.has(text))
        .map((text) => `F3: the ignored ${text} is under a ref`),
    ]
  }
}
