import type { Exit, TerminalSize } from '@shared/contract'
import { MusterError } from '@shared/errors'
import { LIMITS } from '@shared/limits'
import { formatBytes } from '@shared/text'
import type { Environment } from '../processes/environment'

export interface PtySpec extends TerminalSize {
  command: readonly string[]
  cwd: string
  env: Environment
  onData: (data: Uint8Array) => void
  /** Called when output is read as it comes again, instead of on the pacer's timer. */
  onUnpaced: () => void
  onExit: (exit: Exit) => void
}

/** The system's terminal device, with one program in it. */
export interface ProgramTerminal {
  /** Windows starts the program a moment later. It has none if that fails, which is also reported as an exit. */
  readonly pid: number | Promise<number | undefined>
  /** Whether output is being read on a timer, because the program keeps redrawing while nobody watches. */
  readonly isPaced: boolean
  write(data: Uint8Array): void
  drained(): Promise<void>
  resize(size: TerminalSize): void
  setPaused(isPaused: boolean): void
  /** While nobody watches, output may be read a little late. */
  setHidden?(isHidden: boolean): void
  /** Reads now what pacing has left unread. */
  catchUp?(): void
  /** For a system that has no signal for it. */
  hangUp?(): void
}

export function checkRoomFor(unreadBytes: number): void {
  if (unreadBytes <= LIMITS.pendingInputBytes) return
  const limit = formatBytes(LIMITS.pendingInputBytes)
  throw new MusterError(
    'too_large',
    `A terminal holds at most ${limit} of input that its program has not read.`,
  )
}
