import { PassThrough } from 'node:stream'
import { text } from 'node:stream/consumers'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { methods } from '@shared/contract'
import { TERMINAL_THEMES } from '@shared/terminal-themes'
import { parseProgramStatus } from '../../providers/program-status'
import { Mirror } from '../../terminals/mirror'
import { Connection } from './connection'
import { readMessages } from './line-client'
import { serveLines } from './line-transport'

const RUNS = { numRuns: process.env.MUSTER_TEST_FULL ? 20_000 : 400 }

const cuts = fc.array(fc.nat(300), { maxLength: 6 })
function inPieces(bytes: Buffer, at: number[]): Buffer[] {
  const ends = [...at.toSorted((a, b) => a - b), bytes.length]
  return ends
    .map((end, index) => bytes.subarray(ends[index - 1] ?? 0, end))
    .filter(({ length }) => length > 0)
}

const call = fc.constantFrom(...Object.entries(methods)).chain(([method, { params }]) =>
  fc.record({
    id: fc.jsonValue({ maxDepth: 1 }),
    method: fc.constant(method),
    params: fc.dictionary(
      fc.constantFrom('__proto__', ...Object.keys(params.shape)),
      fc.jsonValue({ maxDepth: 2 }),
    ),
  }),
)
const json = fc
  .oneof(call, fc.array(call, { maxLength: 3 }), fc.jsonValue())
  .map((value) => Buffer.from(JSON.stringify(value)))
const damaged = fc
  .tuple(json, fc.nat(), fc.nat(255))
  .map(([bytes, at, byte]) => Buffer.from(bytes.with(at % bytes.length, byte)))
const lines = fc
  .array(
    fc.oneof(
      json,
      damaged,
      fc.uint8Array(),
      fc.constant(Buffer.from('['.repeat(20_000) + ']'.repeat(20_000))),
    ),
    { maxLength: 5 },
  )
  .map((all) => Buffer.concat(all.flatMap((line) => [line, Buffer.from('\n')])))

test('whatever a client sends, only valid calls run, every answer is well formed, and the next call is served', () =>
  fc.assert(
    fc.asyncProperty(lines, cuts, async (bytes, at) => {
      const [input, output] = [new PassThrough(), new PassThrough()]
      const areValid: boolean[] = []
      const connect = (transport: any) =>
        new Connection(
          transport,
          (method, params) => (areValid.push(methods[method].params.safeParse(params).success), {}),
        )
      const { inputEnded } = serveLines({ connect }, input, output, () => undefined)
      for (const piece of inPieces(bytes, at)) input.write(piece)
      input.end('{"id":"last","method":"system.ping"}')
      await inputEnded
      await new Promise(setImmediate)
      const answers = (await text(output.end()))
        .trimEnd()
        .split('\n')
        .flatMap((line) => JSON.parse(line))
      expect(areValid).not.toContain(false)
      expect(answers).toContainEqual({ jsonrpc: '2.0', id: 'last', result: {} })
      for (const { result, error } of answers)
        expect(result ? 'ok' : error.data.kind).toMatch(/^(ok|invalid|unsupported|too_large)$/)
    }),
    RUNS,
  ))

test('whatever a host sends, only objects are passed on, and nothing is thrown', () =>
  fc.assert(
    fc.asyncProperty(lines, cuts, async (bytes, at) => {
      const input = new PassThrough()
      const passed: unknown[] = []
      readMessages(input, (message) => passed.push(message))
      for (const piece of inPieces(bytes, at)) input.emit('data', piece)
      expect(passed.filter((message) => typeof message !== 'object' || message === null)).toEqual([])
      // A stream, with all that it has passed on, is held until the next tick.
      await new Promise(setImmediate)
    }),
    RUNS,
  ))

test('whatever a program has printed, and however it is cut, its next status is read', () => {
  const unit = fc.oneof(
    fc.constantFrom(
      '\x1b',
      ']',
      '[',
      'P',
      '7501;',
      'state=',
      'working',
      'msg=',
      ':',
      '=',
      '?',
      '\x07',
      '\x1b\\',
      '\x1b]7501;',
      '\x9c',
    ),
    fc.string({ unit: 'binary', maxLength: 3 }),
  )
  fc.assert(
    fc.property(fc.array(unit, { maxLength: 40, size: 'max' }), cuts, (noise, at) => {
      const readings: unknown[] = []
      const mirror = new Mirror({
        cols: 20,
        rows: 5,
        scrollback: 5,
        theme: () => TERMINAL_THEMES.dark,
        reply: () => undefined,
        observe: (seen) => seen.type === 'status' && readings.push(parseProgramStatus(seen.payload)),
      })
      for (const piece of inPieces(Buffer.from(`${noise.join('')}\x1b]7501;state=blocked\x1b\\`), at))
        mirror.write(piece)
      mirror.dispose()
      expect(readings.at(-1)).toMatchObject({ reading: { activity: 'waiting' } })
    }),
    RUNS,
  )
})
