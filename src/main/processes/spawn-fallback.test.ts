import { tmpdir } from 'node:os'
import { text } from 'node:stream/consumers'
import { expect, test, vi } from 'vitest'
import { spawnPiped } from './spawn'

const func = vi.hoisted(() =>
  vi.fn<(declaration: string) => unknown>((declaration) => {
    if (declaration.includes('addchdir_np')) throw new Error('Cannot find function in shared library')
  }),
)
vi.mock('node:module', () => ({ createRequire: () => () => ({ load: () => ({ func }) }) }))

test('programs start where the C library lacks a call', { tags: ['posix'] }, async () => {
  for (const word of ['one', 'two']) {
    const { stdout } = spawnPiped(['/bin/echo', word], tmpdir(), {})
    expect(stdout && (await text(stdout))).toBe(`${word}\n`)
  }
  const tries = func.mock.calls.filter(([declaration]) => declaration.includes('addchdir_np'))
  expect(tries).toHaveLength(process.platform === 'linux' ? 1 : 0)
})
