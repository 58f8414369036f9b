const PATIENCE_MS = 10_000

/** A page that hangs, or is paused in its debugger, answers nothing. */
export function inTime<Value>(answer: Promise<Value>): Promise<Value> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(
      () => reject(new Error('The page does not answer. It may be busy, or paused in its debugger.')),
      PATIENCE_MS,
    )
    void answer.then(resolve, reject).finally(() => clearTimeout(timer))
  })
}
