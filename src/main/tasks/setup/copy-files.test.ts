import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { asList } from '@shared/text'
import { copyFiles, literalPattern } from './copy-files'

test('the pattern for any path copies that file, and not its neighbour', async () => {
  const name = fc
    .string({ unit: fc.constantFrom(...'a.*?[](){},!#+@|~: \\字'.split('')), minLength: 1, maxLength: 6 })
    .filter((text) => !/^\.\.?$/.test(text))
    .filter((text) => process.platform !== 'win32' || !/[*?|:\\]|[. ]$/.test(text))
  await fc.assert(
    fc.asyncProperty(name, name, async (folder, file) => {
      const root = realpathSync(mkdtempSync(join(tmpdir(), 'muster-pattern-')))
      const [from, to] = [join(root, 'from'), join(root, 'to')]
      try {
        for (const path of [join(from, folder), to]) mkdirSync(path, { recursive: true })
        for (const own of [file, 'neighbour']) writeFileSync(join(from, folder, own), '')
        await copyFiles(from, to, asList(literalPattern(`${folder}/${file}`)))
        expect(readdirSync(to, { recursive: true })).toEqual([folder, join(folder, file)])
      } finally {
        rmSync(root, { recursive: true })
      }
    }),
    { numRuns: 60 },
  )
})
