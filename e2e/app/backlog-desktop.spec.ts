import { expect } from '@playwright/test'
import { installStub } from '../support/agents'
import { setTrayHost, test } from '../support/app'
import { socketClient } from '../support/peers'

test(
  'a backlog keeps the machine awake, notifies only of needs and its end, and holds up a quit at rest',
  { tag: '@slow' },
  async ({ world, model, launch }) => {
    test.slow()
    installStub(world, model)
    setTrayHost(world, true)
    const check = 'until [ -e ~/go ]; do sleep 0.05; done; test ! -e bad'
    const path = world.repository('api', { 'muster.json': JSON.stringify({ check }) })
    const app = await launch()
    // There is no notification server under Xvfb.
    await app.electron.evaluate(({ Notification }) => {
      globalThis.shown = []
      Notification.isSupported = () => true
      Notification.prototype.show = function () {
        globalThis.shown.push(this)
      }
    })
    const told = () => app.read(() => globalThis.shown.map(({ title, body }) => `${title}: ${body}`))
    const summary = async () => (await app.trayMenu())[0]
    const client = socketClient(world)
    await client.call('settings.update', { values: { maxWorking: 1 } })
    const projectId = (await client.call('projects.add', { path, trust: true })).project.id
    const queue = (...prompts: [string, string][]) =>
      client.call('backlog.add', {
        projectId,
        provider: 'stub',
        mode: 'chat',
        finish: 'land',
        fixRounds: 0,
        tasks: prompts.map(([title, prompt]) => ({ title, prompt })),
      })
    const touching = (name: string): [string, string] => [name, `[[shell touch ${name}]]`]

    await queue(touching('one'), touching('bad'), ['slow', '[[hold]]'], touching('two'))
    await expect.poll(summary).toBe('1 working, 3 in the backlog')
    await app.clickTray('Pause Backlog')
    await expect.poll(summary).toBe('1 working, 3 in the backlog (paused)')
    await app.clickTray('Resume Backlog')
    await expect.poll(summary).toBe('1 working, 3 in the backlog')

    world.write('home/go', '')
    await expect
      .poll(told, { timeout: 60_000 })
      .toEqual([expect.stringMatching(/^bad needs you: It did not land/)])
    await expect.poll(() => model.holding).toBe(1)
    // A lock that had been let go and taken again would have another id.
    expect(await app.read(({ powerSaveBlocker }) => powerSaveBlocker.isStarted(0))).toBe(true)
    model.release()
    await expect
      .poll(async () => (await told()).slice(1), { timeout: 60_000 })
      .toEqual(['The backlog has gone as far as it can: 2 landed, 1 needs you, 1 changed nothing'])
    expect(await app.read(({ powerSaveBlocker }) => powerSaveBlocker.isStarted(0))).toBe(false)

    await test.step('three failed turns pause it, and that is told once', async () => {
      const failing = ['a', 'b', 'c'].map((title): [string, string] => [title, '[[error 401]]'])
      await queue(...failing, ['last', '[[hold]]'], touching('three'))
      const pauses = async () =>
        (await told()).filter((text) => text.startsWith('The backlog has paused itself'))
      await expect
        .poll(pauses, { timeout: 60_000 })
        .toEqual([expect.stringContaining('3 need you, 2 not started')])
      await app.clickTray('Resume Backlog')
      await expect.poll(() => model.holding).toBe(1)
    })

    await app.answerBoxes('Quit When All Are at Rest')
    await app.clickTray('Quit Muster')
    await expect
      .poll(() => app.read(() => globalThis.asked))
      .toEqual([expect.stringMatching(/last · Stub\n1 task queued\n.*Quitting pauses the backlog/s)])
    const exited = new Promise((resolve) => app.electron.process().on('exit', resolve))
    model.release()
    expect(await exited).toBe(0)
    expect(world.git(path, 'log', '--format=%s', '-3')).toBe('three\ntwo\none')
    await expect.poll(() => world.processes()).toEqual([])
  },
)
