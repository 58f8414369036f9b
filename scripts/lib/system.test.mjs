import { spawnSync } from 'node:child_process'
import { expect, test, vi } from 'vitest'
import { ensureSystemPackages } from './system.mjs'

const machine = (overrides) => ({
  isDebian: true,
  isInstalled: (name) => name === 'libnss3' || name === 'libgtk-3-0t64',
  isAvailable: (name) => name === 'libasound2t64',
  run: vi.fn(),
  fail: vi.fn(),
  ...overrides,
})
const wanted = ['libnss3', 'libgtk-3-0', 'libasound2', 'xvfb']

test('a user who is not root is given the exact command', async () => {
  const user = machine({ isRoot: false })
  await ensureSystemPackages(wanted, user)
  expect(user.run).not.toHaveBeenCalled()
  expect(user.fail.mock.calls[0][0]).toMatch(/sudo apt-get install -y libasound2t64 xvfb$/)
})

test('root gets only the missing packages installed', async () => {
  const root = machine({ isRoot: true })
  await ensureSystemPackages(wanted, root)
  expect(root.run.mock.calls[1][0].filter((word) => /^(lib|xvfb)/.test(word))).toEqual([
    'libasound2t64',
    'xvfb',
  ])
})

test('starting without a display says what to do', { tags: ['linux'] }, () => {
  const { status, stderr } = spawnSync('node', ['scripts/start.mjs'], {
    env: { PATH: process.env.PATH },
    encoding: 'utf8',
  })
  expect(status).toBe(1)
  expect(stderr).toMatch(/no display[^]*xvfb-run[^]*serve --stdio/)
})
