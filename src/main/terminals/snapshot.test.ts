import { Unicode11Addon } from '@xterm/addon-unicode11'
import { Terminal } from '@xterm/headless'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { TERMINAL_THEMES } from '@shared/terminal-themes'
import { Mirror } from './mirror'
import { coreOf, linkIdOf, parseNow, underlineOf } from './xterm-internals'
import type { Pen } from './xterm-internals'

const SIZE = { cols: 10, rows: 4 }

function terminalShowing(...inputs: (Uint8Array | string)[]) {
  const terminal = new Terminal({ ...SIZE, scrollback: 100, allowProposedApi: true, logLevel: 'off' })
  terminal.loadAddon(new Unicode11Addon())
  terminal.unicode.activeVersion = '11'
  for (const input of inputs) parseNow(terminal, typeof input === 'string' ? Buffer.from(input) : input)
  return terminal
}

function describe(terminal: Terminal) {
  const core = coreOf(terminal)
  const buffer = terminal.buffer.active
  const describeCell = (cell: Pen) => {
    const colours = `${cell.getBgColorMode()}:${cell.isBgDefault() || cell.getBgColor()}`
    if (!cell.getChars().trim()) return cell.getWidth() === 0 ? '<' : colours
    const flags = [
      cell.isBold(),
      cell.isDim(),
      cell.isItalic(),
      cell.isInverse(),
      cell.isStrikethrough(),
    ].map(Boolean)
    return [
      cell.getChars(),
      colours,
      cell.getFgColorMode(),
      cell.getFgColor(),
      flags,
      underlineOf(cell),
      core._oscLinkService.getLinkData(linkIdOf(cell))?.uri,
    ].join()
  }
  const rows = Array.from({ length: buffer.length }, (_, y) => {
    const line = buffer.getLine(y)
    const cells = Array.from({ length: SIZE.cols }, (_cell, x) => describeCell(line?.getCell(x) as Pen))
    return `${y > 0 && line?.isWrapped} ${cells.join('|')}`
  })
  const { cursorStyle, cursorBlink } = core.coreService.decPrivateModes
  return {
    rows,
    type: buffer.type,
    cursor: [buffer.cursorX, buffer.cursorY, cursorStyle, cursorBlink],
    modes: { ...terminal.modes },
    mouse: core.mouseStateService.activeEncoding,
  }
}

function mirrorShowing(...chunks: Uint8Array[]) {
  const mirror = new Mirror({
    ...SIZE,
    scrollback: 100,
    theme: () => TERMINAL_THEMES.dark,
    reply() {},
    observe() {},
  })
  for (const chunk of chunks) mirror.write(chunk)
  return mirror
}

const csi = (...bodies: string[]) => bodies.map((body) => `\x1b[${body}`)
const text = fc.constantFrom(
  'a',
  'hello',
  'abcdefghij',
  ' ',
  '漢字',
  '한',
  '🎉',
  'e\u0301',
  '\r\n',
  '\n',
  '\r',
  '\t',
)
const style = fc.constantFrom(
  ...csi(
    'm',
    '1m',
    '2m',
    '22m',
    '3m',
    '4m',
    '4:3m',
    '24m',
    '7m',
    '9m',
    '31m',
    '94m',
    '38;5;3m',
    '38;2;1;2;3m',
    '42m',
    '48;5;200m',
  ),
  '\x1b]8;;https://example.com\x07link\x1b]8;;\x07',
)
const control = fc.constantFrom(
  ...csi(
    'H',
    '2;3H',
    '4;10H',
    'K',
    '1K',
    'J',
    '2X',
    'A',
    '2;3r',
    'r',
    '?1049h',
    '?1049l',
    '?25l',
    '?1002h',
    '?1006h',
    '?2004h',
    '?1h',
    '5 q',
    '3g',
  ),
  '\x1bH',
  '\x1b7',
  '\x1b8',
  '\x1bM',
)
const output = fc
  .array(fc.oneof({ arbitrary: text, weight: 3 }, style, control), { maxLength: 40, size: 'max' })
  .map((parts) => Buffer.from(parts.join('')))

test('a snapshot taken at any byte, followed by the rest, shows what the whole stream shows', () => {
  fc.assert(
    fc.property(output, fc.nat(), fc.nat(), fc.boolean(), (bytes, first, second, parks) => {
      const cut = first % (bytes.length + 1)
      const mirror = mirrorShowing(
        bytes.subarray(0, second % (cut + 1)),
        bytes.subarray(second % (cut + 1), cut),
      )
      const rest = bytes.subarray(cut)
      // An accent that arrives after its letter was restored joins nothing.
      fc.pre(!(bytes[cut] === 0xcc || bytes[cut - 1] === 0xcc))
      if (parks) mirror.park()
      expect(describe(terminalShowing(mirror.snapshot(Infinity).snapshot, rest))).toEqual(
        describe(terminalShowing(bytes)),
      )
    }),
    { numRuns: 1500 },
  )
})

test('parking at any bytes changes nothing, whatever scrolls, is erased or is read meanwhile', () => {
  const scrolling = fc.constantFrom('1\r\n2\r\n3\r\n4\r\n5\r\n', 'long'.repeat(16), 'x\r\n'.repeat(70))
  const erasing = fc.constantFrom('\x1b[3J', '\x1b[?3J', '\x1bc')
  const part = fc.record({
    stream: fc.array(
      fc.oneof({ arbitrary: scrolling, weight: 4 }, { arbitrary: text, weight: 4 }, style, control, erasing),
      { maxLength: 6 },
    ),
    next: fc.constantFrom('park', 'park', 'park', 'read', 'snapshot'),
  })
  // A pending wrap after an erased cell is restored with a space.
  const letters = (mirror: Mirror) => mirror.text(Infinity).replaceAll(' ', '')
  let coldLines = 0
  fc.assert(
    fc.property(fc.array(part, { maxLength: 8 }), (parts) => {
      // Where xterm restores a cursor to after scrolling depends on how full its scrollback is.
      const chunks = parts.map(({ stream }) =>
        Buffer.from(stream.join('').replaceAll('\x1b8', '').replaceAll('1049l', '47l')),
      )
      const [mirror, plain] = [mirrorShowing(), mirrorShowing()]
      for (const [index, chunk] of chunks.entries()) {
        for (const one of [mirror, plain]) one.write(chunk)
        if (parts[index]?.next === 'park') mirror.park()
        if (parts[index]?.next === 'snapshot') mirror.snapshot(Infinity)
        if (parts[index]?.next === 'read') expect(letters(mirror)).toBe(letters(plain))
      }
      coldLines += Reflect.get(mirror, 'cold').count
      expect(describe(terminalShowing(mirror.snapshot(Infinity).snapshot))).toEqual(
        describe(terminalShowing(...chunks)),
      )
    }),
    { numRuns: 500 },
  )
  expect(coldLines).toBeGreaterThan(1000)
})

test.for([
  ['bold after dim', '\x1b[2ma\x1b[22;1mb'],
  ['a wide character at the edge', 'abcdefghi漢|'],
  ['a pending wrap', 'abcdefghij'],
  ['origin mode', '\x1b[2;4r\x1b[?6h\x1b[2;2H'],
  ['line drawing', '\x1b(0lq'],
  ['insert mode without wrapping', 'abc\r\x1b[4h\x1b[?7l'],
])('%s survives a snapshot', ([, stream = '']) => {
  const { snapshot } = mirrorShowing(Buffer.from(stream)).snapshot(Infinity)
  expect(describe(terminalShowing(snapshot, 'qx'))).toEqual(describe(terminalShowing(stream, 'qx')))
})

test('a parked mirror wakes with its scrollback and goes on', () => {
  const mirror = mirrorShowing(Buffer.from('1\r\n2\r\n3\r\n4\r\n5\r\nsix'))
  mirror.park()
  mirror.write(Buffer.from('teen and more'))
  expect(mirror.text(100)).toBe('1\n2\n3\n4\n5\nsixteen and more')
})
