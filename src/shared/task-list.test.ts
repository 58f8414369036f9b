import fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseTaskList } from './task-list'

const read = (text: string) =>
  parseTaskList(text).tasks.map(({ prompt, afterItems }) => [prompt, ...afterItems])

test.for([
  ['- a\n  - b\n    - c\n  - d\n- e', [['a'], ['b', 0], ['c', 1], ['d', 0], ['e']]],
  ['1. a\n  * b\n2) c', [['a'], ['b', 0], ['c']]],
  ['- [ ] a\n  - [x] b\n    - [ ] c\n- [X] d', [['a'], ['c', 0]]],
  ['- a\n  more\n\n  and more\n  - b\n\n  of a', [['a\nmore\n\nand more\n\nof a'], ['b', 0]]],
  [
    '- a\n  ```\n  - no task\n\n  # no heading\n  ```\n- b',
    [['a\n```\n- no task\n\n# no heading\n```'], ['b']],
  ],
  ['# Plan\n\nUse tabs.\n\n- a\n\n---\n## More\n- b\n-\n', [['a\n\nUse tabs.'], ['b\n\nUse tabs.']]],
  ['-5 degrees, and *stars*', []],
] as const)('%j', ([text, tasks]) => expect(read(text)).toEqual(tasks))

test('a list reads the same however it is indented, marked and saved', () => {
  const style = fc.record({
    indent: fc.constantFrom(' ', '  ', '    ', '\t', '\u00a0\u00a0'),
    marker: fc.constantFrom('- ', '* ', '+\t', '1. ', '- [ ] ', '• '),
    end: fc.constantFrom('\n', '\r\n', '\r', '  \n', '\n\n'),
    start: fc.constantFrom('', '\uFEFF', '\n'),
  })
  fc.assert(
    fc.property(fc.array(fc.nat(4), { maxLength: 30 }), style, (wishes, { indent, marker, end, start }) => {
      const depths: number[] = []
      for (const wish of wishes) depths.push(Math.min(wish, (depths.at(-1) ?? -1) + 1))
      const text = start + depths.map((depth, at) => `${indent.repeat(depth)}${marker}t${at}${end}`).join('')
      const above = (at: number) => (depths[at] ? [depths.slice(0, at).lastIndexOf(depths[at] - 1)] : [])
      expect(read(text)).toEqual(depths.map((_, at) => [`t${at}`, ...above(at)]))
    }),
  )
})

test('too much is refused', () => {
  expect(() => parseTaskList('- a\n'.repeat(1001))).toThrow('1000 tasks at most, and this has 1001')
  expect(() => parseTaskList(' '.repeat(2 ** 20 + 1))).toThrow('1 MB')
  expect(() => parseTaskList(`${'x'.repeat(200_000)}\n\n${'- a\n'.repeat(1000)}`)).toThrow('"a" would have')
})

test('a list whose prompts would not fit into one message is refused', () => {
  const list = (context: number, letter = 'x') => `${letter.repeat(context)}\n\n${'- Task\n'.repeat(1000)}`
  expect(parseTaskList(list(8000)).tasks).toHaveLength(1000)
  for (const tooLong of [list(20_000), list(8000, '語')])
    expect(() => parseTaskList(tooLong)).toThrow('too long to be added to 1000 prompts')
})
