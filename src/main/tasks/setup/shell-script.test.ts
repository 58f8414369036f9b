import { spawnSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { shellScript } from './shell-script'

test('commands share a shell and stop at the first failure, with its status', () => {
  const [file = '', ...args] = shellScript(
    ['export A=1 # note', 'echo "a=$A"; (exit 4)', 'echo never'],
    'linux',
  )
  const { status, stdout } = spawnSync(file, args, { encoding: 'utf8', env: { PATH: '/usr/bin:/bin' } })
  expect([status, stdout.includes('\na=1\n'), stdout.includes('never')]).toEqual([4, true, false])
})

test('Windows gets them encoded, so that no quoting can change them', () => {
  const command = shellScript(['echo "a b"', 'npm ci'], 'win32')
  expect(Buffer.from(command.at(-1) ?? '', 'base64').toString('utf16le')).toMatch(
    /^echo "a b"\nif \(-not \$\?\).*\nnpm ci\n/,
  )
})
