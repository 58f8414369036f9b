import { execFileSync } from 'node:child_process'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { bashReplies, splitUnfinished } from './bash-words'
import { taskCandidates } from './values'

test('bash reads any reply as the title itself, whatever quote it was begun in', { tags: ['posix'] }, () => {
  const title = fc.string({ unit: fc.constantFrom(...'a $`"\'\\!;&|<>(){}*?#~=:é'.split('')), minLength: 1 })
  const cases = fc.sample(fc.tuple(title, fc.constantFrom('', '"', "'")), 300).map(([rest, quote]) => {
    const [reply = ''] = bashReplies(`muster rm ${quote}x`, 'x', [`x${rest}`])
    // Readline closes the quote, unless the reply ends in one.
    return { title: `x${rest}`, word: `${quote}${reply}${reply.endsWith(quote) ? '' : quote}` }
  })
  const script = `printf '%s\\n' ${cases.map(({ word }) => word).join(' ')}`
  const titles = cases.map((one) => one.title)
  expect(execFileSync('bash', ['-c', script], { encoding: 'utf8' }).split('\n').slice(0, -1)).toEqual(titles)
  expect(cases.map(({ word }) => splitUnfinished(word).words[0])).toEqual(titles)
})

test('a reply replaces only what follows a colon', () => {
  expect(bashReplies('muster rm fix:lo', 'lo', ['fix:log in', 'other'])).toEqual(['log\\ in'])
})

test('a title that would not name its task alone, as one word, gives way to the id', () => {
  const titles = ['Plain $(one)', '--force', '~root', 'Twin', 'twin', 'a\tb', 'R&D']
  const tasks: any[] = titles.map((title, index) => ({ id: `id${index}`, title }))
  const offered = (platform: NodeJS.Platform) => taskCandidates(tasks, platform).map(({ value }) => value)
  expect(offered('linux')).toEqual(['Plain $(one)', 'id1', 'id2', 'id3', 'id4', 'id5', 'R&D'])
  expect(offered('win32').at(-1)).toBe('id6')
})
