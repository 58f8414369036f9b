import { LIMITS } from '@shared/limits'
import type { Child } from '../processes/child'
import { LineSplitter } from '../processes/lines'

/** Sends JSON lines to a child and returns the first line of its output that `pick` accepts. */
export function exchangeLines<Value>(
  child: Child,
  requests: object[],
  pick: (message: unknown) => Value | undefined,
  timeoutMs: number,
): Promise<Value> {
  let timer: NodeJS.Timeout
  return new Promise<Value>((resolve, reject) => {
    const fail = (reason: string) => (): void => reject(new Error(reason))
    const onLine = (line: string): void => {
      try {
        const value = pick(JSON.parse(line))
        if (value !== undefined) resolve(value)
      } catch {
        // A banner or a warning.
      }
    }
    const lines = new LineSplitter(LIMITS.messageBytes, onLine, fail('its answer was too large'))
    timer = setTimeout(fail(`it did not answer within ${timeoutMs / 1000} s`), timeoutMs)
    child.stdout
      .on('data', (chunk: Buffer) => lines.push(chunk))
      .on('close', fail('it ended without an answer'))
    child.stderr.resume()
    child.stdin.write(requests.map((request) => `${JSON.stringify(request)}\n`).join(''))
  }).finally(() => clearTimeout(timer))
}
