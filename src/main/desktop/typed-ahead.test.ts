import { expect, test } from 'vitest'
import { typedKeyOf } from './typed-ahead'

test.each([
  ['linux', 'shift A', { text: 'A' }],
  ['linux', '😀', { text: '😀' }],
  ['win32', 'control alt @', { text: '@' }],
  ['darwin', 'alt å', { text: 'å' }],
  ['darwin', 'meta v', 'paste'],
  ['linux', 'control shift V', 'paste'],
  ['linux', 'shift Enter', { text: '\n' }],
  ['linux', 'Enter', 'send'],
  ['linux', 'control a', undefined],
  ['linux', 'alt shift Shift', undefined],
  ['darwin', 'meta q', undefined],
])('on %s, "%s" typed ahead is %j', (platform, press, expected) => {
  const names = press.split(' ')
  const [control, alt, shift, meta] = ['control', 'alt', 'shift', 'meta'].map((name) => names.includes(name))
  expect(typedKeyOf({ key: names.at(-1) ?? '', control, alt, shift, meta }, platform)).toEqual(expected)
})
