/** Runs work one at a time for each key, in the order asked. */
export class KeyedQueue {
  private readonly tails = new Map<string, Promise<unknown>>()

  /** Work with several keys waits for them all. If `signal` fires while it waits, it leaves at once. */
  run<Value>(key: string | string[], work: () => Promise<Value>, signal?: AbortSignal): Promise<Value> {
    const keys = [key].flat()
    return new Promise((resolve, reject) => {
      const leave = (): void => reject(signal?.reason as Error)
      signal?.addEventListener('abort', leave)
      const tail: Promise<unknown> = Promise.all(keys.flatMap((one) => this.tails.get(one) ?? []))
        .then(() => {
          signal?.removeEventListener('abort', leave)
          signal?.throwIfAborted()
          return work()
        })
        .finally(() => keys.forEach((one) => this.tails.get(one) === tail && this.tails.delete(one)))
        .then(resolve, reject)
      for (const one of keys) this.tails.set(one, tail)
    })
  }
}
