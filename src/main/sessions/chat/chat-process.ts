import { stripVTControlCharacters } from 'node:util'
import type { Exit } from '@shared/contract'
import { messageOf } from '@shared/errors'
import { KiB, MiB } from '@shared/limits'
import { formatBytes, oneLine } from '@shared/text'
import type { Child } from '../../processes/child'
import type { Environment } from '../../processes/environment'
import { LineSplitter } from '../../processes/lines'
import { withoutSecrets } from '../../processes/secrets'
import type { Channel } from '../../providers/chat'

/** An agent repeats images and whole conversations in one line. */
const LONGEST_LINE_BYTES = 64 * MiB
/** A banner or a stray log line is no fault. This many in a row is. */
const MOST_STRAY_LINES = 20
const KEPT_ERROR_LENGTH = 4 * KiB
const QUOTED_LENGTH = 400

interface Listener {
  stray(line: string): void
  broken(reason: string): void
  exited(exit: Exit): void
}

/** A chat agent's process, as a channel of JSON messages. */
export class ChatProcess implements Channel {
  private readonly end = new AbortController()
  readonly ended = this.end.signal
  private receive: ((message: object) => void) | undefined
  private readonly early: object[] = []
  private strayLines = 0
  private lastStray = ''
  private errors = ''

  constructor(
    readonly child: Child,
    private readonly env: Environment,
    private readonly listener: Listener,
  ) {
    const lines = new LineSplitter(
      LONGEST_LINE_BYTES,
      (line) => this.read(line),
      () => listener.broken(`It wrote a message of more than ${formatBytes(LONGEST_LINE_BYTES)}`),
    )
    child.stdout.on('data', (chunk: Buffer) => lines.push(chunk)).on('end', () => lines.endLine())
    child.stderr
      .setEncoding('utf8')
      .on('data', (text: string) => (this.errors = (this.errors + text).slice(-KEPT_ERROR_LENGTH)))
    void child.exited.then(async (exit) => {
      // Its last words may still be in the pipes.
      await child.pipesClose()
      listener.exited(exit)
      this.end.abort()
    })
  }

  send(message: object): void {
    if (this.child.stdin.writable) this.child.stdin.write(`${JSON.stringify(message)}\n`)
  }

  onMessage(listener: (message: object) => void): void {
    this.receive = listener
    for (const message of this.early.splice(0)) this.deliver(message)
  }

  /** What it last wrote outside its protocol, which is usually the reason for a failure. */
  lastWords(): string {
    const lines = this.quotable(this.errors)
      .split('\n')
      .filter((line) => line.trim() && !/^\s+at /.test(line))
    return oneLine(lines.slice(-3).join(' ') || this.lastStray, QUOTED_LENGTH)
  }

  private quotable(text: string): string {
    return withoutSecrets(stripVTControlCharacters(text), this.env)
  }

  private read(line: string): void {
    if (this.ended.aborted) return
    const message = parseObject(line)
    if (message) {
      this.strayLines = 0
      return this.deliver(message)
    }
    this.lastStray = oneLine(this.quotable(line.slice(0, KEPT_ERROR_LENGTH)), QUOTED_LENGTH)
    if (++this.strayLines === 1) this.listener.stray(this.lastStray)
    if (this.strayLines === MOST_STRAY_LINES)
      this.listener.broken('It wrote something other than its protocol')
  }

  private deliver(message: object): void {
    try {
      if (this.receive) this.receive(message)
      else this.early.push(message)
    } catch (error) {
      this.listener.broken(`Muster could not take in one of its messages (${oneLine(messageOf(error), 100)})`)
    }
  }
}

function parseObject(line: string): object | undefined {
  try {
    return line.startsWith('{') ? (JSON.parse(line) as object) : undefined
  } catch {
    return undefined
  }
}
