import { expect } from '@playwright/test'
import { installClaude } from '../support/agents'
import { setTrayHost, test } from '../support/app'
import { Chat } from '../support/chat'
import { muster } from '../support/cli'
import { socketClient } from '../support/peers'
import { until } from '../support/until'
import { isAlive } from '../support/world'
import type { World } from '../support/world'

async function look(world: World) {
  const client = socketClient(world)
  const [{ pid }, status, { sessions }] = await Promise.all([
    client.call('initialize', {}),
    client.call('engine.status', {}),
    client.call('sessions.list', {}),
  ]).finally(() => client.close())
  return { pid, ...status, session: sessions[0] }
}
const lookAt = (world: World) => () => look(world).catch(() => undefined)

test(
  'an agent moves to the background once idle, and finishes a turn while the app is dead',
  { tag: '@slow' },
  async ({ world, model, launch }) => {
    const repository = world.repository()
    installClaude(world, model, [repository])
    setTrayHost(world, true)
    const first = await launch()
    await first.addProject(repository)
    await first.newTask('Claude Code', 'Mind the walrus [[hold]]', 'Fix login')
    await expect.poll(() => model.holding).toBe(1)
    await first.shortcut(',')
    await first.page.getByRole('tab', { name: 'Desktop' }).click()
    await first.page.getByRole('switch', { name: 'Keep agents running when Muster quits' }).click()
    await expect(first.page.getByRole('status')).toContainText(/once they are idle.*Fix login · Claude Code/)
    await first.review('hand-over')
    await first.button('Done').click()
    await expect
      .poll(lookAt(world))
      .toMatchObject({ mode: 'app', isRetiring: true, holdingUp: [expect.any(String)] })
    model.release()
    await expect
      .poll(lookAt(world), { timeout: 30_000 })
      .toMatchObject({ mode: 'on-demand', session: { state: 'idle' } })

    await expect(first.button('Engine in the background')).toBeVisible()
    await expect(first.screen()).toContainText('Mind the walrus')
    const before = await look(world)
    await muster(world, ['send', 'Fix login', 'Second turn [[hold]]'])
    await expect(first.state('Fix login')).toHaveText('Working')
    await expect.poll(() => model.holding).toBe(1)
    const { pid = 0 } = first.electron.process()
    process.kill(await first.read(() => process.pid), 'SIGKILL')
    await until(() => !isAlive(pid))
    model.release()
    await expect.poll(lookAt(world)).toMatchObject({ session: { outcome: 'done', pid: before.session?.pid } })

    const second = await launch()
    await expect(second.screen()).toContainText('Second turn')
    const screen = async () => (await muster(world, ['read', 'Fix login'])).stdout.trimEnd()
    await expect
      .poll(
        async () =>
          (await second.lines()).join('\n').trimEnd() ===
          (await screen()).replaceAll('\u00a0', ' ').replace(/ +$/gm, ''),
      )
      .toBe(true)
    expect(await look(world)).toMatchObject({ pid: before.pid, session: { pid: before.session?.pid } })

    // A quit asks nothing, since it cuts nothing off.
    await muster(world, ['send', 'Fix login', 'Third turn [[hold]]'])
    await second.answerBoxes()
    await second.electron.close()
    const third = await launch()
    await expect.poll(() => third.trayMenu()).toContain('Working: Fix login · Claude Code')
    await third.answerBoxes('Stop Everything')
    await third.clickTray('Stop Everything')
    await expect.poll(() => isAlive(before.session?.pid ?? 0)).toBe(false)

    world.settings({ keepRunning: false, tray: false })
    await until(() => third.read(() => !globalThis.tray.setContextMenu))
    await third.quit()
    await expect.poll(() => world.processes()).toEqual([])
  },
)

test('the app attaches to a running engine, leaves it running, and takes over if it dies', async ({
  world,
  launch,
}) => {
  await muster(world, ['serve', '--detach'])
  await muster(world, ['new', '--project', world.repository(), '--agent', 'shell', '--title', 'Explore'])
  const { pid } = await look(world)
  await (await launch()).quit()
  const app = await launch()
  await app.row('Explore').click()
  await expect(app.screen()).toContainText('$')
  expect((await look(world)).pid).toBe(pid)

  process.kill(pid, 'SIGKILL')
  await expect.poll(lookAt(world)).toMatchObject({ mode: 'app', session: { state: 'idle' } })
  await expect(async () => {
    await app.pane().click()
    await app.run('echo back-$((1+1))')
    await expect(app.screen()).toContainText('back-2', { timeout: 2000 })
  }).toPass()
})

test(
  'Switch now keeps the layout, the draft and the theme, and Stop Everything asks about a turn',
  { tag: '@slow' },
  async ({ world, launch }) => {
    world.settings({ theme: 'dark' })
    const app = await launch()
    const chat = new Chat(app)
    await app.addProject(world.repository())
    await chat.startScripted(world, 'Explore', 'run true')
    await expect(app.state('Explore')).toHaveText('Needs you')
    await chat.field.fill('Half a thought')
    await app.shortcut('D')
    await expect(app.screen()).toContainText('$')
    await app.palette('Stop Everything')
    await expect(app.page.getByRole('dialog', { name: 'Stop 1 agent?' })).toContainText('Explore')
    await app.button('Cancel').click()

    world.settings({ keepRunning: true })
    await app.button('Moves to the background once idle').click()
    await app.button('Switch now').click()
    await expect(app.page.getByText('The engine is in the background now.')).toBeVisible()
    await app.button('Done').click()
    await expect(chat.field).toHaveValue('Half a thought')
    await expect(app.page.locator('[data-tab]').last()).toHaveAttribute('data-state-look', 'idle')
    await app.pane().click()
    await app.run(
      String.raw`printf '\e]11;?\e\\'; read -rsd '\' colour; echo "is $(cut -d: -f2 <<< $colour)"`,
    )
    await expect(app.screen()).toContainText('is 1111/1212/1616')

    await app.button('Stop everything').click()
    await expect(app.page.locator('[data-tab]').last()).toHaveAttribute('data-state-look', 'exited')
  },
)
