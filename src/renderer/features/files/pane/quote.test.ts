import { expect, test } from 'vitest'
import { promptAbout } from './quote'

test('a selection that holds a fence cannot end its own', () =>
  expect(
    promptAbout({ path: 'a.md', lines: { first: 2, last: 3, text: '```\nx' }, isUnsaved: false }, ' Why? '),
  ).toBe('In a.md:2-3:\n\n````\n```\nx\n````\n\nWhy?'))
