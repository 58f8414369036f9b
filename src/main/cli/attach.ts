import type { EngineClient } from '@shared/client'
import type { Screen, TerminalSize } from '@shared/contract'
import { LIMITS } from '@shared/limits'
import { STOP_SIGNALS } from './runtime'

const DETACH_KEY = '\x1d'
/** Puts back what a program may have changed. A full reset would also wipe the user's own scrollback. */
const RESET_MODES =
  '\x18\x1b7\x1b[r\x1b8\x1b[?47l\x1b[!p\x1b[?7h\x1b[?25h\x1b[?1000l\x1b[?1002l\x1b[?1003l\x1b[?1006l\x1b[?1004l\x1b[?2004l\x1b[?2031l\x1b[<99u\x1b[>4m\x1b[0 q\x1b[m'
/** The user's terminal answers the queries that it sees, and the engine has already done so. */
const ANSWERS =
  /\x1b\[[?>=]?[\d;]*(?:c|n|\$y|t)|\x1b\[\??\d+;\d+(?:;\d+)?R|\x1b\[\?\d+u|\x1b[\]P_][^\x07\x1b]*(?:\x07|\x1b\\)/g

const withoutAnswers = (input: string): string => input.replace(ANSWERS, '')

function ownSize(): TerminalSize | undefined {
  const { columns, rows } = process.stdout
  return columns >= 2 && rows >= 2
    ? { cols: Math.min(columns, LIMITS.columns), rows: Math.min(rows, LIMITS.rows) }
    : undefined
}

/** Joins this terminal to a session's until the user detaches or the session ends. */
export async function attach(client: EngineClient, id: string): Promise<'detached' | 'exited'> {
  const { stdin, stdout } = process
  const show = ({ snapshot }: Screen): void =>
    void stdout.write(Buffer.concat([Buffer.from(`${RESET_MODES}\x1b[H\x1b[2J`), snapshot]))
  let isRestored = false
  function restore(): void {
    if (isRestored) return
    isRestored = true
    stdin.setRawMode(false).pause()
    stdout.write(`${RESET_MODES}\r\n`)
  }

  const ended = new Promise<'detached' | 'exited'>((resolve) => {
    client.on('terminal.opened', show)
    client.on('terminal.resync', show)
    client.on('terminal.data', ({ data }) => {
      stdout.write(data, () => client.notify('terminal.ack', { id, bytes: data.length }))
    })
    client.on('terminal.exited', () => resolve('exited'))
    client.closed.on(restore)
    for (const signal of STOP_SIGNALS) process.once(signal, () => resolve('detached'))
    stdin.setRawMode(true).on('end', () => resolve('detached'))
    stdin.on('data', (chunk: Buffer) => {
      const [keys = '', after] = withoutAnswers(chunk.toString('latin1')).split(DETACH_KEY)
      if (keys) client.notify('terminal.write', { id, data: Buffer.from(keys, 'latin1') })
      if (after !== undefined) resolve('detached')
    })
  })
  stdout.on('resize', () => {
    const size = ownSize()
    if (size) client.notify('terminal.resize', { id, ...size })
  })
  process.on('exit', restore)
  await client.call('terminal.open', { id, ...ownSize() })
  const how = await ended
  await client.call('terminal.close', { id })
  restore()
  return how
}
