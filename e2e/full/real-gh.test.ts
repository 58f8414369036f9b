import { spawnSync } from 'node:child_process'
import { expect } from 'vitest'
import { test } from '../support/fixtures'
import { issueToMerge } from '../support/github-flow'

const GH = process.env.MUSTER_TEST_GH ?? ''

test('the real gh knows every command, flag and field that Muster used on the stand-in', async ({
  world,
  skip,
}) => {
  skip(!GH, 'gh is not on the PATH, and micromamba could not install it.')
  const calls = await issueToMerge(world)
  const real = (args: string[]) => {
    const { status, stdout, stderr } = spawnSync(GH, args, {
      env: world.env,
      cwd: world.home,
      encoding: 'utf8',
    })
    return { status, text: stdout + stderr }
  }
  expect(new Set(calls.map((call) => call.slice(0, call[0] === 'api' ? 1 : 2).join(' '))).size).toBe(9)
  for (const call of new Map(calls.map((one) => [one.join(), one])).values()) {
    const command = call.slice(0, call[0] === 'api' ? 1 : 2)
    const help = real([...command, '--help']).text
    for (const flag of call.filter((arg) => arg.startsWith('--')))
      expect(help, call.join(' ')).toMatch(new RegExp(`${flag.split('=')[0]}\\s`))
    if (call.includes('--json'))
      expect(/JSON FIELDS([^]*?)\n\n/.exec(help)?.[1]?.split(/[\s,]+/), call.join(' ')).toEqual(
        expect.arrayContaining(call[call.indexOf('--json') + 1]?.split(',') ?? []),
      )
  }
  // It has no login here, and says so before it would reach for the network.
  expect(real(['pr', 'list'])).toMatchObject({ status: 4, text: expect.stringContaining('gh auth login') })
})
