export type Unsubscribe = () => void

/** One typed event. */
export class Emitter<Value = void> {
  private readonly listeners = new Set<(value: Value) => void>()

  /** With `onError`, a listener that throws keeps nothing from the others. */
  constructor(private readonly onError?: (error: unknown) => void) {}

  on(listener: (value: Value) => void): Unsubscribe {
    this.listeners.add(listener)
    return () => void this.listeners.delete(listener)
  }

  emit(value: Value): void {
    for (const listener of this.listeners) {
      try {
        listener(value)
      } catch (error) {
        if (!this.onError) throw error
        this.onError(error)
      }
    }
  }

  get listenerCount(): number {
    return this.listeners.size
  }
}

/** Owns listeners and timers, and disposes of them all when it ends. */
export class Lifetime {
  private readonly owned: Unsubscribe[] = []

  own(...disposals: Unsubscribe[]): void {
    this.owned.push(...disposals)
  }

  end(): void {
    for (const dispose of this.owned.splice(0).reverse()) dispose()
  }
}
