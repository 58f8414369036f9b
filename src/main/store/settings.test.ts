import { lstatSync, symlinkSync } from 'node:fs'
import fc from 'fast-check'
import { expect } from 'vitest'
import { MusterError } from '@shared/errors'
import { settingsSchema } from '@shared/settings'
import { test } from '../../../e2e/support/fixtures'
import { parseConfig } from './config-file'
import { SettingsStore } from './settings'

const TEXT = '// Mine\r\n{\r\n\t"Theme": "DARK", /* big */\r\n\t"font_size": "15",\r\n}\r\n'

test.for([
  ['UTF-8', Buffer.from(TEXT)],
  ['UTF-8 with a BOM', Buffer.from(`\ufeff${TEXT}`)],
  ['UTF-16LE', Buffer.from(`\ufeff${TEXT}`, 'utf16le')],
  ['UTF-16BE', Buffer.from(`\ufeff${TEXT}`, 'utf16le').swap16()],
] as const)(
  'a hand-written file in %s is read, and edited in place through its link',
  { tags: ['posix'] },
  ([, bytes], { world }) => {
    symlinkSync(world.write('real.json', bytes), world.path('settings.json'))
    const store = new SettingsStore(world.path('settings.json'))
    expect(store.read()).toMatchObject({ settings: { theme: 'dark', fontSize: 15 }, problems: [] })
    store.update({ fontSize: 16 })
    expect(world.read('real.json')).toBe(TEXT.replace('"15"', '16'))
    expect(lstatSync(world.path('settings.json')).isSymbolicLink()).toBe(true)
  },
)

test('a bad value costs only itself, and is named', ({ world }) => {
  const { settings, problems } = new SettingsStore(
    world.write('s.json', '{"fontSize": 900, "thme": 1, "gpu": false}'),
  ).read()
  expect(settings).toMatchObject({ fontSize: 13, gpu: false })
  expect(problems).toEqual([
    expect.stringMatching(/fontSize: .*32/),
    expect.stringContaining('thme: no such setting'),
  ])
})

test('a broken file keeps the last good settings and is never overwritten', async ({ world }) => {
  const store = new SettingsStore(world.write('s.json', '{"fontSize": 20}'))
  world.write('s.json', '{\n"fontSize": 21\n"gpu": true}')
  expect(store.read()).toMatchObject({
    settings: { fontSize: 20 },
    problems: [expect.stringContaining('line 3: comma expected')],
  })
  expect(() => store.update({ gpu: false })).toThrow('line 3')
  expect(world.read('s.json')).toContain('21')
})

test('any text gives settings or a clear refusal', () => {
  const pieces = fc.array(
    fc.constantFrom('{', '}', '[', ']', ',', ':', '"theme"', '"__proto__"', '1', '//', '/*', '\n', '"'),
    { maxLength: 12 },
  )
  fc.assert(
    fc.property(pieces, (parts) => {
      try {
        expect(parseConfig(parts.join(''), 'file', settingsSchema).config.fontSize).toBe(13)
      } catch (error) {
        expect(error).toBeInstanceOf(MusterError)
      }
    }),
    { numRuns: 1000 },
  )
  expect(() => parseConfig('['.repeat(500_000), 'file', settingsSchema)).toThrow('nests deeper than 32')
})

test('a bad profile costs only itself, and stays in the file when the others are saved', ({ world }) => {
  const [good, bad] = [
    { name: 'Good', provider: 'claude' },
    { name: 'Bad', provider: 'claude', permissions: 'all' },
  ]
  const store = new SettingsStore(world.write('s.json', JSON.stringify({ profiles: [bad, good, good] })))
  expect(store.read()).toMatchObject({
    settings: { profiles: [good] },
    problems: [
      expect.stringMatching(/profiles\.0\.permissions: must be one of sandboxed, ask, /),
      expect.stringContaining('profiles.2: two profiles have the same name'),
    ],
  })
  const added = { name: 'New', provider: 'codex' }
  expect(store.update({ profiles: [good, added] }).settings.profiles).toEqual([good, added])
  expect(JSON.parse(world.read('s.json')).profiles).toEqual([good, added, bad, good])
  store.close()
})

test.for([
  [{ fontSize: 900 }, 'fontSize: must be at most 32.'],
  [{ fontSize: 'big' }, 'fontSize: must be a number.'],
  [{ scrollback: 1.5 }, 'scrollback: must be a whole number.'],
  [{ worktreeRoot: 'trees' }, 'worktreeRoot: must be a full path, such as ~/muster.'],
])('%j is refused in a sentence', ([values, sentence], { world }) => {
  const store = new SettingsStore(world.path('s.json'))
  expect(() => store.update(values)).toThrow(sentence)
  expect(world.read('s.json')).toBe('')
  store.close()
})
