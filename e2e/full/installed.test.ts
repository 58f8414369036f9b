import { spawnSync } from 'node:child_process'
import { readlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { installClaude } from '../support/agents'
import { installedMuster } from '../support/commands'
import { test } from '../support/fixtures'
import { readProc } from '../support/world'

const installs = process.env.MUSTER_TEST_INSTALLS ?? ''
const NOT_INSTALLED = 'The copies are installed by "npm run test:full -- unit installed".'

test.for(['pack', 'git'])(
  'installed from %s, muster opens the app and runs a task',
  async (source, { world, model, skip }) => {
    skip(!installs, NOT_INSTALLED)
    delete world.env.ELECTRON_OVERRIDE_DIST_PATH
    // An editor built on Electron leaves the second one set in its terminals.
    Object.assign(world.env, { XDG_CACHE_HOME: join(installs, 'cache'), ELECTRON_RUN_AS_NODE: '1' })
    const repository = world.repository()
    installClaude(world, model, [repository])
    const muster = installedMuster(world, join(installs, source, 'bin/muster'))
    const apps = () =>
      world
        .processes()
        .filter(({ command }) => /node_modules\/muster( |$)/.test(command) && !command.includes('--type='))

    expect(
      world.read(join(installs, source, 'lib/node_modules/muster/out/THIRD-PARTY-NOTICES.txt')),
    ).toContain('\nreact ')
    expect(await muster()).toBe('')
    const id = await muster(
      'new',
      '--project',
      repository,
      '--agent',
      'claude',
      '[[say Installed and working]]',
    )
    await muster('wait', id, '--state', 'idle', '--timeout', '60')
    await expect.poll(() => muster('read', id)).toMatch(/● Installed and working/)
    await expect
      .poll(() => spawnSync('xwininfo', ['-name', 'Muster'], { encoding: 'utf8' }).stdout)
      .toContain('IsViewable')

    const pid = apps()[0]?.pid ?? 0
    expect(readlinkSync(`/proc/${pid}/exe`)).toContain(join(installs, 'cache'))
    expect(readProc(pid, 'cmdline')).toContain(join(installs, source))
    await muster('open', id)
    expect(apps().map((app) => app.pid)).toEqual([pid])

    process.kill(pid, 'SIGTERM')
    await expect.poll(() => world.processes()).toEqual([])
  },
)
