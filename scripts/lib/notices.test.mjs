import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { test } from '../../e2e/support/fixtures'
import { noticeOf } from './notices.mjs'
import { root } from './run.mjs'

const read = (...path) => readFileSync(join(root, ...path), 'utf8')

test('the build has the notice of each library in its code, styles, fonts and native modules, and of no tool', () => {
  const written = read('out/THIRD-PARTY-NOTICES.txt')
  const listed = [...written.matchAll(/^={80}\n(\S+)/gm)].map(([, name]) => name)
  // js-yaml is only a dependency of a dependency.
  const inEngine = ['commander', 'electron-updater', 'js-yaml', 'tar']
  const inPages = [
    'react-dom',
    'highlight.js',
    'tailwindcss',
    '@fontsource-variable/inter',
    '@fontsource-variable/jetbrains-mono',
  ]
  const native = ['node-pty', 'koffi', '@parcel/watcher', 'node-addon-api']
  expect([...inEngine, ...inPages, ...native].filter((name) => !listed.includes(name))).toEqual([])
  expect(listed.filter((name) => ['vitest', 'electron-builder', 'typescript'].includes(name))).toEqual([])
  expect(written).toContain(read('node_modules/@fontsource-variable/inter/LICENSE').trim())
})

test('a library with no licence file is credited, and one with no licence stops the build', ({ world }) => {
  const library = (more) => {
    world.write('tiny/package.json', JSON.stringify({ name: 'tiny', version: '1.0.0', ...more }))
    return world.path('tiny')
  }
  expect(noticeOf(library({ license: 'MIT', author: { name: 'Ada' } }))).toMatch(/^tiny 1.0.0 \(MIT\)[^]*Ada/)
  expect(() => noticeOf(library({}))).toThrow('tiny is bundled, and states no licence')
})
