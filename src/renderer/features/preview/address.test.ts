import fc from 'fast-check'
import { expect, test } from 'vitest'
import { isWebAddress } from '@shared/preview'
import { asOnHost, onPort, parseAddress, portOf, shortAddress, throughForward } from './address'
import { describeFailure } from './failures'

const CURRENT = 'http://localhost:3000/cart?page=2'

test.each([
  ['5173', 'http://localhost:5173/'],
  [' :5173/a b ', 'http://localhost:5173/a%20b'],
  ['/login', 'http://localhost:3000/login'],
  ['#top', `${CURRENT}#top`],
  ['localhost:8080/x', 'http://localhost:8080/x'],
  ['shop.localhost', 'http://shop.localhost/'],
  ['[::1]:81', 'http://[::1]:81/'],
  ['example.test', 'https://example.test/'],
  ['example.test:8080', 'http://example.test:8080/'],
  ['HTTPS://localhost', 'https://localhost/'],
])('"%s" is read as %s', (typed, address) => expect(parseAddress(typed, CURRENT)).toBe(address))

test.each([
  ['', /not an address/],
  ['70000', /not an address/],
  ['two words', /not an address/],
  ['javascript:alert(1)', /only http and https/],
  ['muster://new', /only http and https/],
  ['C:\\site\\index.html', /only http and https/],
  [`/${'a'.repeat(9000)}`, /8,192 characters/],
])('"%.20s" is refused with a sentence', (typed, said) =>
  expect(() => parseAddress(typed, CURRENT)).toThrow(said),
)

test('whatever is typed becomes a web address or a sentence', () => {
  const pieces = fc.constantFrom(
    'file:',
    'http:',
    '//',
    '/',
    ':',
    '80',
    'localhost',
    '\\',
    '\n',
    '@',
    '#',
    ' ',
  )
  fc.assert(
    fc.property(fc.array(fc.oneof(pieces, fc.string())), fc.constantFrom(CURRENT, ''), (typed, current) => {
      let address
      try {
        address = parseAddress(typed.join(''), current)
      } catch (error) {
        expect((error as Error).message).toMatch(/^(That is not|A preview shows)/)
        return
      }
      expect(isWebAddress(address)).toBe(true)
    }),
  )
})

test('an address survives being shown, and being forwarded', () => {
  const port = fc.integer({ min: 1024, max: 65_535 })
  const host = fc.constantFrom('localhost', '127.0.0.1', '[::1]', 'shop.localhost')
  fc.assert(
    fc.property(host, port, port, fc.webPath(), (name, there, here, path) => {
      const { href, origin } = new URL(`http://${name}:${there}${path}`)
      const forwarded = throughForward(href, here)
      expect([portOf(href), portOf(forwarded)]).toEqual([there, here])
      expect(asOnHost(forwarded, { [new URL(forwarded).origin]: origin })).toBe(href)
      expect(parseAddress(shortAddress(href), '')).toBe(href)
    }),
  )
})

test.each([
  ['ERR_CONNECTION_REFUSED', false, false, /Nothing is listening on port 3000/],
  ['ERR_EMPTY_RESPONSE', false, true, /Nothing is listening on port 3000/],
  ['ERR_EMPTY_RESPONSE', false, false, /without an answer/],
  ['ERR_CONNECTION_REFUSED', true, false, /another address only/],
  ['ERR_CERT_AUTHORITY_INVALID', true, false, /certificate is not trusted/],
  ['ERR_NEW', true, false, /The browser says ERR_NEW/],
])('%s (listening: %s, forwarded: %s) is said as %s', (failure, isListening, isForwarded, said) => {
  expect(JSON.stringify(describeFailure(failure, CURRENT, { isListening, isForwarded }))).toMatch(said)
})

test('a page keeps its path on another port, unless it is not the task’s', () => {
  expect(onPort(CURRENT, 3001)).toBe('http://localhost:3001/cart?page=2')
  for (const other of ['', 'https://example.com/cart'])
    expect(onPort(other, 3001)).toBe('http://localhost:3001/')
})
