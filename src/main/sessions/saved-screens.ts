import { promisify } from 'node:util'
import { deflateRaw, inflateRawSync } from 'node:zlib'
import type { Exit, TerminalSize } from '@shared/contract'
import type { Mirrors } from '../terminals/mirrors'
import { Terminal } from '../terminals/terminal'

export interface SavedScreen extends TerminalSize {
  /** The snapshot, deflated, as base64. */
  packed: string
}

export async function packScreen(terminal: Terminal): Promise<SavedScreen> {
  const { cols, rows, snapshot } = await terminal.snapshot(Infinity)
  return { cols, rows, packed: (await promisify(deflateRaw)(snapshot)).toString('base64') }
}

/** The terminal of a session from an earlier run: its last screen, and no program. */
export function reviveTerminal(
  mirrors: Mirrors,
  scrollback: number,
  saved: SavedScreen | undefined,
  exit: Exit = { code: null, signal: null },
): Terminal {
  const terminal = new Terminal(mirrors, { cols: saved?.cols ?? 80, rows: saved?.rows ?? 24 }, scrollback)
  if (saved) terminal.show(inflateRawSync(Buffer.from(saved.packed, 'base64')))
  terminal.end(exit)
  return terminal
}
