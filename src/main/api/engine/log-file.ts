import { appendFileSync, mkdirSync, readFileSync, renameSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { MiB } from '@shared/limits'
import { withoutSecrets } from '../../processes/secrets'

const LARGEST_BYTES = 1 * MiB
const LONGEST_LINE = 4000
const LINES_A_MINUTE = 600

/** Errors quote what they are about, which may be a prompt, or a title, folder or branch that was named after one. */
const withoutNames = (line: string): string =>
  line
    .replace(/"([^]*"(?=[^"]{0,200}$)|[^]*)/, '"…"')
    .replace(/[^\s'"(]*[\\/][^\s'")]*/g, (path) => /[\w.-]+\.js:\d+:\d+$/.exec(path)?.[0] ?? '…')

/** The engine's log: `logs/muster.log`, and the one before it. Writing to it never fails. */
export class LogFile {
  /** Whose secrets are kept out. */
  env: NodeJS.ProcessEnv = process.env
  private readonly path: string
  private minute = { number: 0, lines: 0 }

  constructor(home: string) {
    this.path = join(home, 'logs', 'muster.log')
  }

  write(line: string): void {
    const number = Math.floor(Date.now() / 60_000)
    if (number !== this.minute.number) this.minute = { number, lines: 0 }
    if (++this.minute.lines > LINES_A_MINUTE) return
    const safe = withoutNames(withoutSecrets(line, this.env).slice(0, LONGEST_LINE))
    try {
      mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 })
      if ((statSync(this.path, { throwIfNoEntry: false })?.size ?? 0) > LARGEST_BYTES)
        renameSync(this.path, `${this.path}.1`)
      appendFileSync(this.path, `${new Date().toISOString()} ${safe}\n`, { mode: 0o600 })
    } catch {
      // The disk is full.
    }
  }

  tail(lines: number): string[] {
    try {
      return readFileSync(this.path, 'utf8').trimEnd().split('\n').slice(-lines)
    } catch {
      return []
    }
  }
}
