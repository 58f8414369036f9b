import { expect } from 'vitest'
import { test } from '../../../e2e/support/fixtures'
import { readJson } from './files'
import { SettingsStore } from './settings'

const TEXT = '{\n"fontFamily": "Café Mono"\n}\n'

test.for([
  ['UTF-8', Buffer.from(`\ufeff${TEXT}`)],
  ['UTF-16LE', Buffer.from(`\ufeff${TEXT}`, 'utf16le')],
  ['UTF-16BE', Buffer.from(`\ufeff${TEXT}`, 'utf16le').swap16()],
] as const)('a JSON file in %s with a byte order mark is read', ([, bytes], { world }) => {
  expect(readJson(world.write('a.json', bytes))).toEqual({ fontFamily: 'Café Mono' })
})

test.for([
  ['Windows-1252', Buffer.from(TEXT, 'latin1'), 2],
  ['UTF-16 without a byte order mark', Buffer.from(TEXT, 'utf16le'), 1],
] as const)('settings in %s are refused with the fix, and left alone', ([, bytes, line], { world }) => {
  const store = new SettingsStore(world.write('s.json', bytes))
  expect(store.read().problems).toEqual([expect.stringMatching(`line ${line}: .*Save it as UTF-8`)])
  expect(store.isDamaged).toBe(false)
  expect(() => store.update({ fontSize: 16 })).toThrow('Save it as UTF-8')
})

test.for([
  ['a slip in UTF-16 Cyrillic', Buffer.from('\ufeff{"fontFamily": "Шрифт', 'utf16le'), false],
  ['a run of zeros', Buffer.from(`{"theme"${'\0'.repeat(50)}`), true],
  ['binary data', Buffer.from([0x1f, 0x8b, 8, 1, 2]), true],
] as const)('whether settings are damaged: %s', ([, bytes, isDamaged], { world }) => {
  expect(new SettingsStore(world.write('s.json', bytes)).isDamaged).toBe(isDamaged)
})
