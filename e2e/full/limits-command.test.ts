import { expect } from 'vitest'
import { muster, serveSocket } from '../support/cli'
import { test } from '../support/fixtures'
import { STUB, inSeconds, installTwoAgents } from '../support/limits'
import { until } from '../support/until'

test(
  'the command sets, shows and raises budgets, and tells of limits',
  { tags: ['slow', 'posix'], timeout: 180_000 },
  async ({ world, model }) => {
    world.settings({ agents: installTwoAgents(world, model), maxWorking: 1 })
    const cwd = world.repository('api', { 'muster.json': JSON.stringify({ check: 'true' }) })
    await serveSocket(world)
    const run = (...args: string[]) => muster(world, args, { cwd })
    const shows = (args: string[], text: RegExp) =>
      until(
        async () => text.test((await run(...args)).stdout),
        async () => (await run(...args)).stdout,
      )
    const queue = (title: string, ...more: string[]) =>
      run(
        'new',
        '--queue',
        '--trust',
        '--chat',
        '-a',
        'stub',
        '--finish',
        'land',
        '-t',
        title,
        ...more,
        `[[shell touch ${title}]]`,
      )

    for (const [args, problem] of [
      [['new', '--budget-time', '90', 'x'], '"90" is not a time'],
      [['backlog', '--budget-tokens', 'many'], '"many" is not a number of tokens'],
      [['backlog', '--afresh'], '--afresh needs a budget.'],
    ] as const)
      expect(await run(...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(problem) })

    const waited = await queue('dear', '--budget-tokens', '100', '--budget-time', '1h', '--wait')
    expect([waited.code === 0, waited.stderr]).toEqual([
      false,
      expect.stringContaining('Its budget is used up: 240 of 100 tokens'),
    ])
    expect((await run('resume', 'dear')).stderr).toContain('Raise it, or remove it.')
    await run('edit', 'dear', '--budget-tokens', '1k')
    await shows(['ls'], /landed .* Budget: 240 of 1K tokens, \ds of 1h\./)

    expect((await run('backlog', '--budget-tokens', '200')).stdout).toContain('Budget: 0 of 200 tokens.')
    await queue('second')
    await shows(['backlog'], /Paused\. Its budget is used up: 240 of 200 tokens\. "muster backlog" raises it/)
    expect((await run('backlog', 'resume')).stderr).toContain('Raise it, or remove it.')
    expect((await run('backlog', '--remove-budget')).stdout).not.toMatch(/budget|paused/i)
    await shows(['ls'], /landed .* second/)

    model.limited.set(STUB, inSeconds(3600))
    await queue('limited')
    await shows(['backlog'], /0 working in 1 slot\.\nStub is at its usage limit until /)
    await shows(['report'], /Stub is at its usage limit until .* The task waits\./)
    model.limited.clear()
    expect((await run('backlog', 'retry')).stdout).not.toContain('usage limit')
    await shows(['report'], /Stub goes on after its usage limit\.[^]*/)
    expect((await run('report')).stdout).toContain('Its budget is used up')
  },
)
