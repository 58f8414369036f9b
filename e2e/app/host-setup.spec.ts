import { rmSync } from 'node:fs'
import { expect } from '@playwright/test'
import manifest from '../../package.json' with { type: 'json' }
import { installStub } from '../support/agents'
import { test } from '../support/app'
import { muster, otherMuster } from '../support/cli'
import { socketClient } from '../support/peers'
import { commandHost, startSshHost } from '../support/ssh'
import { ELECTRON, NODE } from '../support/world'
import type { World } from '../support/world'

const { version } = manifest

/** The one inside Electron is recent enough for an engine. */
function installRecentNode(remote: World): void {
  rmSync(remote.path('bin/node'))
  remote.script('node', `ELECTRON_RUN_AS_NODE=1 exec ${ELECTRON} "$@"`)
}

const installVersion = (remote: World, number: string) =>
  remote.script('muster', `exec ${NODE} ${otherMuster(remote, number).cli} "$@"`)

test(
  'Muster is installed on a bare host with one click, and a failure says why',
  { tag: '@slow' },
  async ({ world, remote, launch }) => {
    installRecentNode(remote)
    const blocker = remote.write('home/.muster-engine', '')
    const { name } = await startSshHost(world, remote)
    world.settings({ hosts: [{ name }] })
    const app = await launch()
    const card = app.page.getByRole('listitem', { name })
    await app.palette('Manage Hosts')
    await app.button('Install Muster').click()
    await expect(card.getByRole('alert')).toContainText(/could not be installed on build-box.*File exists/)
    await app.review('host-install-failed')

    rmSync(blocker)
    await app.button('Install Muster').click()
    await expect(card).toContainText(`Muster ${version}`)
    await expect(card).toContainText('Connected')
    await expect(card.getByRole('alert')).toHaveCount(0)
  },
)

test(
  'an older host is updated once its agent is idle, and a newer one is left alone',
  { tag: '@slow' },
  async ({ world, remote, another, model, launch }) => {
    installStub(remote, model)
    const hosts = [commandHost(remote, 'older'), commandHost(another, 'newer')]
    installVersion(remote, '0.0.1')
    installVersion(another, '99.0.0')
    installRecentNode(remote)
    world.settings({ hosts })
    const app = await launch()
    const card = (name: string) => app.page.getByRole('listitem', { name, exact: true })
    await app.palette('Manage Hosts')
    await expect(card('newer')).toContainText(/Connected.*Muster 99\.0\.0/)
    await expect(card('newer').getByRole('button', { name: /^Update/ })).toHaveCount(0)
    await expect(card('older')).toContainText(/Connected.*Muster 0\.0\.1/)
    await app.review('host-versions')

    const there = socketClient(remote)
    const projectId = (await there.call('projects.add', { path: remote.repository() })).project.id
    const taskId = (await there.call('tasks.create', { projectId, title: 'Fix login' })).task.id
    await there.call('sessions.create', { taskId, provider: 'stub', mode: 'chat', prompt: '[[hold]]' })
    await expect.poll(() => model.holding).toBe(1)
    await app.button(`Update to ${version}`).click()
    await expect(card('older').getByRole('status')).toContainText(/\(0\.0\.1\) is replaced once.*Fix login/)
    await app.review('host-updating')
    expect(model.holding).toBe(1)
    model.release()
    await expect(card('older')).toContainText(`Muster ${version}`, { timeout: 30_000 })
    await app.button('Done').click()
    await expect(app.state('Fix login')).toHaveText('Idle')
  },
)

test('a link names its host, also on a cold start', { tag: '@slow' }, async ({ world, remote, launch }) => {
  world.settings({ hosts: [commandHost(remote, 'box')] })
  await muster(remote, ['serve', '--detach'])
  const made = await muster(remote, [
    'new',
    '--project',
    remote.repository(),
    '--agent',
    'shell',
    '--title',
    'Explore',
    '--json',
  ])
  const { session } = JSON.parse(made.stdout)
  const app = await launch([`muster://session/${session.id}?host=box`])
  await expect(app.page.getByRole('heading', { level: 1 })).toContainText('Explore')
  await expect(app.pane().locator('textarea')).toBeFocused()

  // The same folder is a project here too.
  await app.addProject(world.repository())
  await app.openLink('muster://new?host=box&project=~/api&provider=shell')
  await expect(app.button(/^Project:/)).toContainText(/api.*box/)
  await app.review('host-link')
  await app.press('Escape')
  await app.openLink(`muster://session/${session.id}?host=elsewhere`)
  await expect(app.page.getByRole('alert')).toContainText('"elsewhere", which Muster is not connected to')
})
