import { readFileSync } from 'node:fs'
import pnpmShim from '@zkochan/cmd-shim'
import npmShim from 'cmd-shim'
import fc from 'fast-check'
import { expect } from 'vitest'
import { test } from '../../../../e2e/support/fixtures'
import { joinCommandLine, splitCommandLine } from './command-line'
import { findProgram } from './find-program'
import { windowsLaunch } from './launch'

const ENV = { Path: '.;bin;"C:\\npm";C:\\node', SystemRoot: 'C:\\Windows' }
const diskWith = (files: Record<string, string>) => ({
  read: (path) => files[path],
  exists: (path) => path in files,
})
const launch = (command, files, env = ENV) =>
  windowsLaunch(command, env, 'C:\\repo', diskWith({ 'C:\\node\\node.exe': '', ...files }))
const word = fc.string({ unit: fc.constantFrom('a', ' ', '\t', '"', '\\', '&', '^', '🎉') })

test('any arguments come back from a command line, also from one for a batch file', () => {
  fc.assert(
    fc.property(fc.array(word), (words) => {
      expect(splitCommandLine(joinCommandLine(words))).toEqual(words)
      const line = launch(['own', ...words], { 'C:\\npm\\own.bat': '' }).line.replace(
        /^.*? \/c "(.*)"$/s,
        '$1',
      )
      expect(splitCommandLine(line)).toEqual(['C:\\npm\\own.bat', ...words])
      // cmd.exe knows no escaped quote, and takes every one to open or close.
      expect(line.replace(/"[^"]*"/g, '')).not.toMatch(/["&^]/)
    }),
  )
})

test.for([
  ['"a b c" d e', ['a b c', 'd', 'e']],
  ['"ab\\"c" "\\\\" d', ['ab"c', '\\', 'd']],
  ['a\\\\\\b d"e f"g h', ['a\\\\\\b', 'de fg', 'h']],
  ['a\\\\\\\\"b c" d e', ['a\\\\b c', 'd', 'e']],
  ['a"b"" c d', ['ab" c d']],
])('%s is cut as the C runtime documents', ([line, words]) => {
  expect(splitCommandLine(line)).toEqual(words)
})

test('a name is found on the PATH alone, and only as what Windows can start', () => {
  const { exists } = diskWith({
    'C:\\repo\\git.exe': '',
    'bin\\git.exe': '',
    'C:\\npm\\a': '',
    'C:\\npm\\a.js': '',
    'C:\\npm\\a.cmd': '',
  })
  const find = (name) => findProgram(name, ENV, 'C:\\repo', exists)
  expect(['git', '.\\git', 'a', 'a.js'].map(find)).toEqual([
    undefined,
    'C:\\repo\\git.exe',
    'C:\\npm\\a.cmd',
    undefined,
  ])
})

const SHIMS = { npm: npmShim, pnpm: (from, to) => pnpmShim(from, to, { createCmdFile: true }) }

test.for(Object.keys(SHIMS))(
  'a prompt goes around a shim of %s, and never through cmd.exe',
  async (manager, { world }) => {
    async function through(name: string, content: string) {
      await SHIMS[manager](world.write(`bin/lib/${name}`, content), world.path('bin/a'))
      const { file, line } = launch(['a', 'x & y'], {
        'C:\\npm\\a.cmd': readFileSync(world.path('bin/a.cmd'), 'utf8'),
      })
      return [file, ...splitCommandLine(line)]
    }
    const node = 'C:\\node\\node.exe'
    expect(await through('a.js', '#!/usr/bin/env node\n')).toEqual([node, 'C:\\npm\\lib\\a.js', 'x & y'])
    expect(await through('b.js', '#!/usr/bin/env -S node --no-warnings=DEP0040\n')).toEqual([
      node,
      '--no-warnings=DEP0040',
      'C:\\npm\\lib\\b.js',
      'x & y',
    ])
    expect(await through('a.exe', 'MZ')).toEqual(['C:\\npm\\lib\\a.exe', 'x & y'])
    expect((await through('a.py', '#!/usr/bin/env python\n'))[0]).toBe('C:\\Windows\\System32\\cmd.exe')
  },
)

test('what a command line cannot hold is refused, by name', () => {
  const own = { 'C:\\npm\\own.cmd': '@set KEY=1\r\n"%~dp0\\a.exe" %*' }
  expect(() => launch(['own', 'a\nb'], own)).toThrow('own.cmd is a batch file')
  expect(() => launch(['own', 'a'.repeat(9000)], own)).toThrow('8,191 characters')
  expect(() => launch(['node', 'a'.repeat(33_000)], {})).toThrow('32,766 characters')
  expect(() => launch(['absent'], {})).toThrow('"absent" was not found')
})

test('of two spellings of a variable, the later counts', () => {
  expect(launch(['node'], {}, { PATH: 'C:\\old', Path: 'C:\\node' }).env).toEqual({ Path: 'C:\\node' })
})
