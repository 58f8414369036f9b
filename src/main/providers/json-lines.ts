import type { z } from 'zod'
import { LIMITS } from '@shared/limits'
import type { Child } from '../processes/child'
import { LineSplitter } from '../processes/lines'

/** The first line of a child's output that `pick` makes something of. */
export function firstLine<Value>(child: Child, pick: (line: string) => Value | undefined): Promise<Value> {
  return new Promise((resolve, reject) => {
    let bytes = 0
    const lines = new LineSplitter(LIMITS.messageBytes, (line) => {
      const value = pick(line)
      if (value !== undefined) resolve(value)
    })
    child.stdout.on('data', (chunk: Buffer) => {
      bytes += chunk.length
      if (bytes <= LIMITS.messageBytes) lines.push(chunk)
      else reject(new Error('it printed too much'))
    })
    child.stdout.on('close', () => {
      void child.exited.then(({ code, signal }) =>
        reject(new Error(`it ended (${signal ?? `code ${code}`}) without an answer`)),
      )
    })
  })
}

export function send(child: Child, ...messages: object[]): void {
  child.stdin.write(messages.map((message) => `${JSON.stringify(message)}\n`).join(''))
}

/** Sends a JSON line, and returns the first line that comes back in the shape of `reply`. */
export function request<Reply>(child: Child, message: object, reply: z.ZodType<Reply>): Promise<Reply> {
  const answer = firstLine(child, (line) => {
    try {
      return reply.safeParse(JSON.parse(line)).data
    } catch {
      // A banner or a warning.
      return undefined
    }
  })
  send(child, message)
  return answer
}
