import fc from 'fast-check'
import { expect, test } from 'vitest'
import { scrub } from './environment'
import { LineSplitter } from './lines'

test('what npm and Electron added is taken away again', () => {
  const inherited = {
    npm_lifecycle_event: 'start',
    npm_config_prefix: '/usr',
    Path: 'C:\\app\\node_modules\\.bin;C:\\bin',
    XDG_CURRENT_DESKTOP: 'Unity',
    ORIGINAL_XDG_CURRENT_DESKTOP: 'GNOME',
    EDITOR: 'vi',
  }
  expect(scrub(inherited, [], 'win32')).toEqual({
    PATH: 'C:\\bin',
    XDG_CURRENT_DESKTOP: 'GNOME',
    EDITOR: 'vi',
  })
})

test('lines come out whole however the bytes are cut, and a long one costs only itself', () => {
  const line = fc
    .string({ unit: fc.constantFrom('a', '字', '🎉', '\u2028', '\r'), maxLength: 12 })
    .map((text) => `<${text}>`)
  fc.assert(
    fc.property(fc.array(line), fc.integer({ min: 1, max: 9 }), (lines, step) => {
      const got: string[] = []
      const splitter = new LineSplitter(
        20,
        (text) => got.push(text),
        () => got.push('too long'),
      )
      const bytes = Buffer.from(lines.map((text) => `${text}\n`).join(''))
      for (let at = 0; at < bytes.length; at += step) splitter.push(bytes.subarray(at, at + step))
      expect(got).toEqual(lines.map((text) => (Buffer.byteLength(text) > 20 ? 'too long' : text)))
    }),
  )
})
