import type { Files } from './files'

/** A commit that was read from git, or one that the model predicts, which has no id. */
export class Commit {
  /** Itself, and all that lead to it. */
  readonly history: Set<Commit>

  constructor(
    readonly files: Files,
    readonly parents: Commit[] = [],
    readonly id?: string,
  ) {
    this.history = new Set([this, ...parents.flatMap(({ history }) => [...history])])
  }

  holds(other: Commit): boolean {
    return this.history.has(other)
  }

  /** The newest commit that it shares with any of the others. */
  forkFrom(...others: Commit[]): Commit {
    const shared = [...this.history].filter((commit) => others.some((other) => other.holds(commit)))
    return shared.reduce((a, b) => (b.history.size >= a.history.size ? b : a), NO_COMMIT)
  }

  toJSON(): unknown {
    return this.id ?? [this.files, this.parents]
  }
}

export const NO_COMMIT = new Commit({})
