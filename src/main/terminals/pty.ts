import { readSync, writeSync } from 'node:fs'
import type { Socket } from 'node:net'
import { constants } from 'node:os'
import { setTimeout as delay } from 'node:timers/promises'
import { spawn } from 'node-pty'
import type { IPty } from 'node-pty'
import type { Exit, TerminalSize } from '@shared/contract'
import { codeOf } from '@shared/errors'
import { KiB, MiB } from '@shared/limits'
import { Pacer } from './pacer'
import { checkRoomFor } from './program-terminal'
import type { ProgramTerminal, PtySpec } from './program-terminal'

const LONGEST_RETRY_MS = 50
/** Far more than a PTY buffers; it ends the draining if a surviving child keeps writing. */
const DRAIN_LIMIT_BYTES = 4 * MiB

/** The most that Linux hands over in one read. */
const FULL_READ_BYTES = 4095

const FLOOD_FROM_BYTES = KiB

const scratch = Buffer.allocUnsafe(64 * KiB)

/** Private parts of node-pty on POSIX. Its version is pinned for these, and tests cover each use. */
interface UnixPty extends IPty {
  fd: number
  _socket: Socket & { _handle: { readStart(): void; readStop(): void } | null }
}

function toExit({ exitCode, signal }: { exitCode: number; signal?: number }): Exit {
  if (!signal) return { code: exitCode, signal: null }
  const name = Object.entries(constants.signals).find(([, number]) => number === signal)?.[0]
  return { code: null, signal: name ?? String(signal) }
}

/** node-pty, without its loss of output at exit and its busy wait on a program that does not read. */
export class Pty implements ProgramTerminal {
  private readonly pty: UnixPty
  private readonly pacer: Pacer | undefined
  private readonly onData: PtySpec['onData']
  private readonly input: Uint8Array[] = []
  private inputBytes = 0
  private retry: NodeJS.Timeout | undefined
  private retryMs = 0
  private isOpen = true
  private isPaused = false
  private isHidden = false

  constructor({ command: [file = '', ...args], cwd, env, cols, rows, onData, onUnpaced, onExit }: PtySpec) {
    // The encoding makes node-pty set IUTF8, without which Backspace splits characters in cooked mode.
    this.pty = spawn(file, args, {
      name: 'xterm-256color',
      cwd,
      env,
      cols,
      rows,
      encoding: 'utf8',
    }) as UnixPty
    this.pty._socket.setEncoding('latin1')
    // Only Linux buffers enough PTY output that reading it late does not block the program.
    this.pacer = process.platform === 'linux' ? this.createPacer(this.pty, onUnpaced) : undefined
    this.onData = (data) => {
      this.pacer?.count(data.length)
      onData(data)
    }
    this.pty.onData((text) => {
      this.onData(Buffer.from(text, 'latin1'))
      // A flood comes in small pieces, and a turn of Electron's event loop for each costs more than reading it.
      const isNext = this.isOpen && !this.isPaused && this.pty._socket.readableLength === 0
      if (text.length >= FLOOD_FROM_BYTES && isNext) this.readNow(this.pty.fd, scratch.length, 1)
    })
    this.pty.onExit((status) => {
      this.isOpen = false
      onExit(toExit(status))
    })
    this.drainBeforeClosing(this.pty)
  }

  get pid(): number {
    return this.pty.pid
  }

  get isPaced(): boolean {
    return this.pacer?.isPacing === true
  }

  write(data: Uint8Array): void {
    if (!this.isOpen || data.length === 0) return
    checkRoomFor(this.inputBytes + data.length)
    this.pacer?.hurry()
    this.input.push(data)
    this.inputBytes += data.length
    if (!this.retry) this.flush(this.pty.fd)
  }

  async drained(): Promise<void> {
    while (this.isOpen && this.retry) await delay(LONGEST_RETRY_MS)
  }

  resize({ cols, rows }: TerminalSize): void {
    try {
      if (this.isOpen) this.pty.resize(cols, rows)
    } catch {
      // The program can be gone before its exit is reported.
    }
  }

  setPaused(isPaused: boolean): void {
    if (isPaused === this.isPaused) return
    this.isPaused = isPaused
    this.pacer?.setWanted(this.isHidden && !isPaused)
    if (isPaused) this.pty.pause()
    else this.pty.resume()
  }

  setHidden(isHidden: boolean): void {
    this.isHidden = isHidden
    this.pacer?.setWanted(isHidden && !this.isPaused)
  }

  catchUp(): void {
    this.pacer?.catchUp()
  }

  private flush(fd: number): void {
    this.retry = undefined
    try {
      for (let data = this.input[0]; data && this.isOpen; data = this.input[0]) {
        const written = writeSync(fd, data)
        this.inputBytes -= written
        this.retryMs = 0
        if (written < data.length) this.input[0] = data.subarray(written)
        else this.input.shift()
      }
    } catch (error) {
      if (codeOf(error) !== 'EAGAIN') return
      this.retryMs = Math.min(LONGEST_RETRY_MS, this.retryMs * 2 + 1)
      this.retry = setTimeout(() => this.flush(fd), this.retryMs)
    }
  }

  private createPacer({ fd, _socket: socket }: UnixPty, onUnpaced: () => void): Pacer {
    return new Pacer({
      // Pausing the stream would leave it reading into its own buffer.
      listen(isOn) {
        if (!isOn) return socket._handle?.readStop()
        socket._handle?.readStart()
        onUnpaced()
      },
      fetch: (most) => this.isOpen && this.readNow(fd, most, FULL_READ_BYTES),
    })
  }

  /** Reads until a piece is shorter than `fullPiece`. Says whether more may come later. */
  private readNow(fd: number, most: number, fullPiece: number): boolean {
    try {
      for (let total = 0, length = fullPiece; length >= fullPiece && total < most; total += length) {
        length = readSync(fd, scratch)
        if (length === 0) return false
        this.onData(Buffer.from(scratch.subarray(0, length)))
      }
      return true
    } catch (error) {
      return codeOf(error) === 'EAGAIN'
    }
  }

  /** node-pty destroys its stream at exit while the stream and the kernel may still hold output. */
  private drainBeforeClosing({ fd, _socket: socket }: UnixPty): void {
    const destroy = socket.destroy.bind(socket)
    socket.destroy = (error) => {
      if (socket.destroyed) return socket
      this.isOpen = false
      while (socket.readableLength > 0 && socket.read() !== null);
      this.readNow(fd, DRAIN_LIMIT_BYTES, 1)
      return destroy(error)
    }
  }
}
