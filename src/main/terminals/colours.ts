import type { Terminal } from '@xterm/headless'
import type { TerminalTheme } from '@shared/contract'

/** OSC 10, 11 and 12 in order. They are kept beside the palette as slots 256 to 258. */
const SPECIAL = ['foreground', 'background', 'cursor'] as const
const FIRST_SPECIAL = 256

const channels = (hex: string): number[] => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16))

function themeColour(theme: TerminalTheme, slot: number): number[] {
  if (slot >= FIRST_SPECIAL) return channels(theme[SPECIAL[slot - FIRST_SPECIAL] ?? 'foreground'])
  if (slot < 16) return channels(theme.ansi[slot] ?? theme.foreground)
  if (slot >= 232) return Array<number>(3).fill(8 + (slot - 232) * 10)
  return [36, 6, 1].map((step) => Math.floor((slot - 16) / step) % 6).map((level) => level && 55 + level * 40)
}

function parseColour(spec: string): number[] | undefined {
  if (/^#[\da-f]{6}$/i.test(spec)) return channels(spec)
  const parts = /^rgb:([\da-f]{1,4})\/([\da-f]{1,4})\/([\da-f]{1,4})$/i.exec(spec)?.slice(1)
  return parts?.map((part) => Math.round((parseInt(part, 16) / (16 ** part.length - 1)) * 255))
}

function colourSequence(slot: number, colour: number[]): string {
  const name = slot >= FIRST_SPECIAL ? slot - FIRST_SPECIAL + 10 : `4;${slot}`
  const spec = colour.map((channel) => channel.toString(16).padStart(2, '0').repeat(2)).join('/')
  return `\x1b]${name};rgb:${spec}\x1b\\`
}

export function colourSchemeReport({ background }: TerminalTheme): string {
  const isDark = channels(background).reduce((sum, channel) => sum + channel) < 384
  return `\x1b[?997;${isDark ? 1 : 2}n`
}

/** Answers colour queries, which a headless xterm cannot, from the window's theme and the program's own changes. */
export class Colours {
  private readonly changed = new Map<number, number[]>()

  constructor(
    private readonly theme: () => TerminalTheme,
    private readonly reply: (text: string) => void,
  ) {}

  attach({ parser }: Terminal): void {
    const on = (code: number, handle: (fields: string[]) => void): void =>
      void parser.registerOscHandler(code, (data) => {
        handle(data.split(';'))
        return true
      })
    on(4, (fields) => {
      for (let at = 0; at + 1 < fields.length; at += 2) {
        if (/^\d+$/.test(fields[at] ?? '') && Number(fields[at]) < FIRST_SPECIAL)
          this.handle(Number(fields[at]), fields[at + 1])
      }
    })
    on(104, (fields) => {
      for (const slot of this.changed.keys()) {
        if (slot < FIRST_SPECIAL && (fields[0] === '' || fields.includes(String(slot))))
          this.changed.delete(slot)
      }
    })
    for (const index of SPECIAL.keys()) {
      const slot = FIRST_SPECIAL + index
      on(10 + index, (fields) =>
        fields.slice(0, SPECIAL.length - index).forEach((spec, next) => this.handle(slot + next, spec)),
      )
      on(110 + index, () => this.changed.delete(slot))
    }
    parser.registerCsiHandler({ prefix: '?', final: 'n' }, ([query]) => {
      if (query === 996) this.reply(colourSchemeReport(this.theme()))
      return query === 996
    })
  }

  /** Sequences that repeat the program's changes. */
  serialize(): string {
    return Array.from(this.changed, ([slot, colour]) => colourSequence(slot, colour)).join('')
  }

  private handle(slot: number, spec = ''): void {
    const colour = parseColour(spec)
    if (colour) this.changed.set(slot, colour)
    else if (spec === '?')
      this.reply(colourSequence(slot, this.changed.get(slot) ?? themeColour(this.theme(), slot)))
  }
}
