import { execFileSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { quotePath } from './quote-path'
import fc from 'fast-check'

test('bash reads any quoted path back as one word, and none holds a key', { tags: ['posix'] }, () => {
  const unit = fc.constantFrom(...' \'"$`\\!*;&(~#\n\r\x03\x1b\x7f字a/'.split(''))
  fc.assert(
    fc.property(fc.string({ unit, minLength: 1 }), (path) => {
      const quoted = quotePath(path, 'linux')
      expect(quoted).not.toMatch(/\p{Cc}/u)
      expect(
        execFileSync('bash', ['--norc', '-c', `printf '<%s>' ${quoted}`], { encoding: 'utf8', env: {} }),
      ).toBe(`<${path}>`)
    }),
  )
})

test('PowerShell gets single quotes', () => {
  expect(quotePath("C:\\it's $here.txt", 'win32')).toBe("'C:\\it''s $here.txt'")
})
