import { renameSync } from 'node:fs'
import { expect } from 'vitest'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { hook, waitForKey } from '../support/stubs'

const AGENT = { id: 'stub', command: 'stub', prompt: ['{prompt}'], resume: ['--continue'] }

test.for(['stop', 'kill'] as const)(
  'after a %s, what was at rest comes back, and what was cut off waits',
  async (ending, { world }) => {
    world.settings({ agents: [AGENT] })
    world.script(
      'stub',
      `echo "args: $*"; [ "$1" = --continue ] && { ${hook('Ready')} exec sleep 600; }
     ${hook('UserPromptSubmit')} [ "$1" = finish ] || ${waitForKey} ${hook('Stop')} exec sleep 600`,
    )
    const first = await TestEngine.start(world)
    const [done, cut, stopped] = [
      await first.session({ provider: 'stub', prompt: 'finish' }),
      await first.session({ provider: 'stub', prompt: 'work' }),
      await first.session({ provider: 'stub', prompt: 'finish' }),
    ]
    const command = await first.run('echo ran >> runs; sleep 600')
    const shell = await first.shell()
    await first.type(shell, 'seq 100; echo end$((1+1))\r')
    await first.sees(shell, 'end2')
    await first.reaches(done, { state: 'idle', outcome: 'done' })
    await first.reaches(cut, { state: 'busy' })
    await first.call('sessions.markRead', { id: done })
    await first.call('sessions.stop', { id: stopped })
    await first[ending]()

    const next = await TestEngine.start(world)
    const { sessions } = await next.call('sessions.restore', {})
    expect(sessions.map(({ id }) => id).sort()).toEqual([done, shell].sort())
    expect(await next.reaches(done, { state: 'idle' })).toMatchObject({ outcome: 'done', unread: false })
    await next.sees(done, 'args: --continue')
    const get = async (id: string) => (await next.call('sessions.get', { id })).session
    expect(await get(cut)).toMatchObject({
      state: 'exited',
      outcome: 'interrupted',
      unread: true,
      detail: expect.stringMatching(/^Cut off/),
    })
    expect([(await get(command)).state, world.read('home/runs')]).toEqual(['exited', 'ran\n'])
    await next.type(shell, 'echo again$((1+1))\r')
    await next.sees(shell, 'again2')
    if (ending === 'stop') expect(await next.screen(shell, 200)).toMatch(/\n1\n2\n[^]*end2\n[^]*again2/)
    expect((await next.call('sessions.restore', {})).sessions).toEqual([])
    await next.stop()
  },
)

test('a session that cannot come back says why, and the setting turns it all off', async ({ world }) => {
  const cwd = world.repository()
  const first = await TestEngine.start(world)
  const id = await first.shell({ cwd })
  await first.stop()
  renameSync(cwd, `${cwd}-moved`)

  world.settings({ resumeOnStart: false })
  const next = await TestEngine.start(world)
  await next.call('sessions.restore', {})
  expect(next.history(id)).toEqual([])
  await next.call('settings.update', { values: { resumeOnStart: true } })
  await next.call('sessions.restore', {})
  await next.reaches(id, { state: 'exited', detail: /Could not be resumed: The folder .* does not exist/ })
  await next.stop()
})
