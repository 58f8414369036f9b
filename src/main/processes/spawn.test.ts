import { once } from 'node:events'
import { closeSync, mkdtempSync, openSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Readable } from 'node:stream'
import { text } from 'node:stream/consumers'
import { expect, onTestFinished, test } from 'vitest'
import { spawnPiped } from './spawn'

const LINUX = { tags: ['linux'] }
const ENV = { PATH: '/usr/bin:/bin', WORD: 'é 🙂' }

async function run(command: string[], cwd = '/', input = '') {
  const child = spawnPiped(command, cwd, ENV)
  child.stdin?.on('error', () => undefined).end(input)
  const [stdout, stderr] = await Promise.all([
    text(child.stdout as Readable),
    text(child.stderr as Readable),
    once(child, 'close'),
  ])
  return { stdout, stderr, code: child.exitCode, signal: child.signalCode }
}

test('a program gets its folder, variables, arguments and input, and its end is told', LINUX, async () => {
  const script = 'pwd; echo "$WORD|$1"; cat; echo oops >&2; exit 3'
  expect(await run(['sh', '-c', script, 'sh', "a 'b'"], '/usr', 'typed')).toEqual({
    stdout: "/usr\né 🙂|a 'b'\ntyped",
    stderr: 'oops\n',
    code: 3,
    signal: null,
  })
  expect(await run(['sh', '-c', 'kill -TERM $$'])).toMatchObject({ code: null, signal: 'SIGTERM' })
})

test('it has a session of its own, default signals, and none of this process’s files', LINUX, async () => {
  const held = openSync('/etc/passwd', 'r')
  onTestFinished(() => closeSync(held))
  const { stdout } = await run(['cat', '/proc/self/stat', '/proc/self/status'])
  const [pid, , , , , session] = stdout.split(' ')
  expect(session).toBe(pid)
  expect(stdout).toMatch(/SigBlk:\s+0+\nSigIgn:\s+0+\n/)
  expect((await run(['ls', '/proc/self/fd'])).stdout).toBe('0\n1\n2\n3\n')
})

test('of many that end together, none is missed', LINUX, async () => {
  const codes = Array.from({ length: 60 }, (_, code) => code)
  const ended = await Promise.all(codes.map((code) => run(['sh', '-c', `exit ${code}`])))
  expect(ended.map(({ code }) => code)).toEqual(codes)
})

test('a script without #! runs, and what cannot start says why', LINUX, async () => {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'muster-')))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  writeFileSync(join(folder, 'plain'), 'echo ran', { mode: 0o755 })
  expect((await run(['./plain'], folder)).stdout).toBe('ran\n')
  await expect(run(['no-such-program'])).rejects.toThrow('ENOENT')
  await expect(run(['echo', 'a\0b'])).rejects.toThrow('null bytes')
})
