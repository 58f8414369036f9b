import { Emitter } from '@shared/emitter'
import { LIMITS } from '@shared/limits'
import type { Child } from '../processes/child'
import { LineSplitter } from '../processes/lines'
import type { Channel } from './chat'

function readLines(child: Child, onLine: (line: string) => void, onEnd: (reason: string) => void): void {
  let bytes = 0
  const lines = new LineSplitter(LIMITS.messageBytes, onLine)
  child.stdout.on('data', (chunk: Buffer) => {
    bytes += chunk.length
    if (bytes <= LIMITS.messageBytes) lines.push(chunk)
    else onEnd('it printed too much')
  })
  child.stdout.on('close', () => {
    void child.exited.then(({ code, signal }) =>
      onEnd(`it ended (${signal ?? `code ${code}`}) without an answer`),
    )
  })
}

/** The first line of a child's output that `pick` makes something of. */
export function firstLine<Value>(child: Child, pick: (line: string) => Value | undefined): Promise<Value> {
  return new Promise((resolve, reject) => {
    const onLine = (line: string): void => {
      const value = pick(line)
      if (value !== undefined) resolve(value)
    }
    readLines(child, onLine, (reason) => reject(new Error(reason)))
  })
}

function parseMessage(line: string): object | undefined {
  try {
    return line.startsWith('{') ? (JSON.parse(line) as object) : undefined
  } catch {
    return undefined
  }
}

/** A probed child's stdio as JSON messages, so that a probe and a chat share one client. Banners and warnings are skipped. */
export function probeChannel(child: Child): Channel {
  const messages = new Emitter<object>()
  const end = new AbortController()
  const onLine = (line: string): void => {
    const message = parseMessage(line)
    if (message) messages.emit(message)
  }
  readLines(child, onLine, (reason) => end.abort(reason))
  return {
    send: (message) => void child.stdin.write(`${JSON.stringify(message)}\n`),
    onMessage: (listener) => void messages.on(listener),
    ended: end.signal,
  }
}
