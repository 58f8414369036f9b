import { spawnSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { shellScript } from './shell-script'

test('commands share a shell and stop at the first failure, with its status', { tags: ['posix'] }, () => {
  const [file = '', ...args] = shellScript(
    ['export A=1 # note', 'echo "a=$A"; (exit 4)', 'echo never'],
    'linux',
  )
  const { status, stdout } = spawnSync(file, args, { encoding: 'utf8', env: { PATH: '/usr/bin:/bin' } })
  expect([status, stdout.includes('\na=1\n'), stdout.includes('never')]).toEqual([4, true, false])
})

test.for([
  ['a && b&&c', ['a', 'b', 'c']],
  [`a "&&" && b '&&'`, ['a "&&"', "b '&&'"]],
  ['a && b || c', ['a && b || c']],
  ['if ($x) { a && b }', ['if ($x) { a && b }']],
])('a stock PowerShell gets %s as commands that it knows', ([command, parts]) => {
  const lines = shellScript([command], 'win32', { isQuiet: true }).at(-1).split('\n')
  expect(lines.filter((_, at) => lines[at + 1]?.startsWith('if (-not $?)'))).toEqual(parts)
})
