import fc from 'fast-check'
import { expect, test } from 'vitest'
import { MusterError } from './errors'
import { MAX_LINK_LENGTH, formatLink, parseLink, sessionLink, taskLink } from './links'
import type { Link } from './links'

const name = fc.stringMatching(/^\w[\w.:-]{0,40}$/)
const words = fc.string({
  unit: fc.oneof(fc.constantFrom(...'&=?#%+/ \n\t'.split('')), fc.constantFrom('a', 'é', '語', '😀', '"')),
  minLength: 1,
})
const links: fc.Arbitrary<Link> = fc.oneof(
  fc.record(
    { kind: fc.constantFrom('session', 'task'), id: name, host: words },
    { requiredKeys: ['kind', 'id'] },
  ),
  fc.record({ kind: fc.constant('transcript'), provider: name, id: name }),
  fc.record({ kind: fc.constant('report'), host: words }, { requiredKeys: ['kind'] }),
  fc.record(
    { kind: fc.constant('new'), project: words, provider: words, prompt: words, host: words },
    { requiredKeys: ['kind'] },
  ),
)

test('a link survives being written and read, also by way of a browser', () => {
  fc.assert(
    fc.property(links, (link) => {
      expect(parseLink(formatLink(link))).toEqual(link)
      expect(parseLink(new URL(formatLink(link)).href)).toEqual(link)
    }),
  )
  expect([sessionLink('a1'), taskLink('b2')]).toEqual(['muster://session/a1', 'muster://task/b2'])
})

test('any text gives a link that can be written again, or a short sentence', () => {
  const start = fc.constantFrom(
    '',
    'muster://',
    'muster://task/',
    'muster://new?prompt=',
    'muster://new?host=%',
  )
  fc.assert(
    fc.property(start, fc.oneof(words, fc.string({ unit: 'binary' })), (head, tail) => {
      let link: Link
      try {
        link = parseLink(head + tail)
      } catch (error) {
        expect(error).toBeInstanceOf(MusterError)
        expect((error as Error).message).toMatch(/^\P{Cc}{1,100}\.$/u)
        return
      }
      expect(parseLink(formatLink(link))).toEqual(link)
    }),
    { numRuns: 1000 },
  )
})

test('what browsers and mail programs do to a link is forgiven', () => {
  expect(parseLink('MUSTER://Session/Ab/?utm_source=%#top')).toEqual({ kind: 'session', id: 'Ab' })
  expect(parseLink('muster://new/?prompt=a+b%0D%0Ac&project=')).toEqual({ kind: 'new', prompt: 'a b\nc' })
})

test.each([
  ['https://session/a', 'does not start with muster://'],
  ['muster://session', 'has no id'],
  ['muster://session/--flag', 'its id is not valid'],
  ['muster://task/a/b', 'too many parts'],
  ['muster://report/a', 'too many parts'],
  ['muster://transcript/claude/..%2Fa', 'its id is not valid'],
  ['muster://new?prompt=%E0%A4%A', 'percent-encoding'],
  ['muster://new?prompt=a&prompt=b', 'more than one prompt'],
  ['muster://new?prompt=%1B[201~', 'control characters'],
  ['muster://new?prompt=a%F3%A0%81%81', 'control characters'],
  ['muster://run/rm', 'does not know links to "run"'],
])('%s is refused', (link, reason) => expect(() => parseLink(link)).toThrow(reason))

test('the size limit is exact', () => {
  const longest = 'muster://new?prompt='.padEnd(MAX_LINK_LENGTH, 'a')
  expect(parseLink(longest).kind).toBe('new')
  expect(() => parseLink(`${longest}a`)).toThrow('too long')
})
