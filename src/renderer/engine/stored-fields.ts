// Windows tell each other which fields of a store they have changed, so that none undoes what another did to the rest.

export type Fields = Record<string, unknown>
/** A field that is `undefined` has gone. */
export type Changes = Fields

const isSame = (a: unknown, b: unknown): boolean => a === b || JSON.stringify(a) === JSON.stringify(b)

function changesBetween(before: Fields, now: Fields): Changes | undefined {
  const changed = Object.keys({ ...before, ...now }).filter((name) => !isSame(before[name], now[name]))
  return changed.length > 0 ? Object.fromEntries(changed.map((name) => [name, now[name]])) : undefined
}

export const withChanges = (fields: Fields, changes: Changes): Fields =>
  Object.fromEntries(Object.entries({ ...fields, ...changes }).filter(([, value]) => value !== undefined))

/** One window's account of a stored value. */
export class StoredFields {
  /** What all windows together have made of it. */
  private whole: Fields
  /** This window's part as it last was. That can lack what the window cannot place yet, such as a new task's draft. */
  private own: Fields

  constructor(private readonly part: () => Fields) {
    this.whole = this.own = part()
  }

  get text(): string {
    return JSON.stringify(this.whole)
  }

  /** What this window has changed since it was last asked. */
  takeChanges(): Changes | undefined {
    const now = this.part()
    const changes = changesBetween(this.own, now)
    this.own = now
    if (changes) this.whole = withChanges(this.whole, changes)
    return changes
  }

  /** Takes in another window's changes, which `apply` puts into the store. */
  receive(changes: Changes, apply: () => void): void {
    apply()
    const now = this.part()
    this.own = withChanges(
      this.own,
      Object.fromEntries(Object.keys(changes).map((name) => [name, now[name]])),
    )
    this.whole = withChanges(this.whole, changes)
  }
}
