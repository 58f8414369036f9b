import { expect, test } from 'vitest'
import { splitBlocks } from './blocks'

const long = `${'word '.repeat(250)}\n\n`

test('a long text is cut between paragraphs, and loses nothing', () => {
  expect(splitBlocks(`${long}${long}End`)).toEqual([long, long, 'End'])
})

test.each([
  ['a fence', `\`\`\`\`md\n${long}\`\`\`\n\n${long}\`\`\`\`\n\n`],
  ['a list', `1. ${long}2. ${long}   more\n\n`],
])('%s stays whole', (_, block) => expect(splitBlocks(`${block}End`)).toEqual([block, 'End']))

test('a reference stays with its definition', () => {
  expect(splitBlocks(`[a] ${long}[a]: https://example.com`)).toHaveLength(1)
})
