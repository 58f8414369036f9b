import { openSync } from 'node:fs'
import { Socket } from 'node:net'
import { ReadStream, WriteStream } from 'node:tty'

/**
 * On Windows, Electron is a graphical program. It joins its parent's console, but gets no input from it, and its
 * output is no terminal. This makes that console the process's input and output, if there is one.
 */
export function takeConsole(): void {
  // A terminal or a pipe is what its caller meant it to have.
  if (process.platform !== 'win32' || (process.stdin instanceof Socket && process.stdout instanceof Socket))
    return
  try {
    const stdin = new ReadStream(openSync('\\\\.\\CONIN$', 'r+'))
    const stdout = new WriteStream(openSync('\\\\.\\CONOUT$', 'r+')) as WriteStream & { _refreshSize(): void }
    // Node does this for the streams that it opens itself, and has no public call for it.
    process.on('SIGWINCH', () => stdout._refreshSize())
    // Unlike Node's own, it would keep the process alive while paused.
    stdin.on('pause', () => stdin.unref()).on('resume', () => stdin.ref())
    Object.defineProperties(process, {
      stdin: { value: stdin },
      stdout: { value: stdout },
      stderr: { value: stdout },
    })
  } catch {
    // It has no console, which its caller sees from the streams.
  }
}
