import { spawnSync } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { parseChanges } from './diff-tree'
import { outlineOf, withoutHunk } from './hunks'
import { conflictHunks } from './merge-tree'

test('any path comes out of a list of changes whole, with its own counts', () => {
  const path = fc.string({ unit: fc.constantFrom(':', '\t', '\n', ' ', '1', '-', 'R', '字'), minLength: 1 })
  const file = fc.record({
    path,
    oldPath: fc.option(path, { nil: undefined }),
    added: fc.nat(),
    removed: fc.nat(),
  })
  fc.assert(
    fc.property(fc.array(file), (files) => {
      const raw = files.map(
        (one) => `:100644 100644 a b ${one.oldPath ? `R90\0${one.oldPath}` : 'M'}\0${one.path}\0`,
      )
      const counts = files.map(
        (one) => `${one.added}\t${one.removed}\t${one.oldPath ? `\0${one.oldPath}\0` : ''}${one.path}\0`,
      )
      expect(parseChanges([...raw, ...counts].join(''))).toMatchObject(files)
    }),
  )
})

test('taking back every hunk of git’s own patch, last first, gives the old file', () => {
  const folder = mkdtempSync(join(tmpdir(), 'muster-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  const line = fc.constantFrom('a\n', 'b\r\n', '\n', '@@ -1 +1 @@\n', 'x\r@@ -2 +2 @@\n', 'tail')
  const text = fc.array(line, { maxLength: 30, size: 'max' }).map((lines) => lines.join(''))
  fc.assert(
    fc.property(text, text, (before, after) => {
      writeFileSync(join(folder, 'a'), before)
      writeFileSync(join(folder, 'b'), after)
      const env = { PATH: process.env.PATH, HOME: folder, GIT_CONFIG_NOSYSTEM: '1' }
      const patch = String(
        spawnSync('git', ['diff', '--no-index', '-U1', 'a', 'b'], { cwd: folder, env }).stdout,
      )
      const count = patch.split('\n').filter((one) => one.startsWith('@@')).length
      let content: string | undefined = after
      for (let index = count - 1; index >= 0; index--)
        content = withoutHunk(before, content ?? '', patch, index)
      expect([content, withoutHunk(before, after, patch, count)]).toEqual([before, undefined])
    }),
  )
})

test('with whitespace ignored, taking back every hunk leaves only the changes of whitespace', () => {
  const folder = mkdtempSync(join(tmpdir(), 'muster-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  const line = fc.constantFrom('a\n', '  a\n', 'a\r\n', 'b\n', '\tb\n', 'c\n', '\n')
  const text = fc
    .tuple(fc.array(line, { maxLength: 20, size: 'max' }), fc.constantFrom('', 'a', ' b'))
    .map(([lines, tail]) => lines.join('') + tail)
  const bare = (content = '') => content.split(/(?<=\n)/).flatMap((one) => (one ? one.trim() : []))
  fc.assert(
    fc.property(text, text, (before, after) => {
      writeFileSync(join(folder, 'a'), before)
      writeFileSync(join(folder, 'b'), after)
      const env = { PATH: process.env.PATH, HOME: folder, GIT_CONFIG_NOSYSTEM: '1' }
      const patch = String(
        spawnSync('git', ['diff', '--no-index', '-w', '-U1', 'a', 'b'], { cwd: folder, env }).stdout,
      )
      let content: string | undefined = after
      for (let index = patch.split('\n@@').length - 2; index >= 0; index--)
        content = withoutHunk(before, content ?? '', patch, index)
      expect(bare(content)).toEqual(bare(before))
    }),
    { numRuns: 60, examples: [['a\nb\n', 'a']] },
  )
})

test('a hunk is named by its changed lines, and a removal by the line that follows it', () => {
  const patch = '--- a\n+++ b\n@@ -1,3 +1,4 @@\n a\n-b\n+\n+  B\n c\n@@ -9,3 +10,2 @@\n x\n-y\n z'
  expect([0, 1, 2].map((index) => outlineOf(patch, index))).toEqual([
    { first: 2, last: 3, quote: 'B' },
    { first: 11, last: 11, quote: 'y' },
    undefined,
  ])
})

test('both sides of every conflict are found, at its line', () => {
  const side = fc
    .array(fc.constantFrom('a\n', '\n', '======= not a marker\n', '<<<<<<<<\n'))
    .map((all) => all.join(''))
  fc.assert(
    fc.property(fc.array(fc.record({ between: side, ours: side, theirs: side })), (parts) => {
      let text = ''
      const wanted = parts.map(({ between, ours, theirs }) => {
        const line = (text += between).split('\n').length
        text += `<<<<<<< a\n${ours}=======\n${theirs}>>>>>>> b\n`
        return { line, ours, theirs }
      })
      expect(conflictHunks(text)).toEqual(wanted)
    }),
  )
})
