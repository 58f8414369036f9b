import { expect } from 'vitest'
import type { Mode } from '@shared/model'
import { installClaude } from '../support/agents'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { runIn } from '../support/folder-environment'
import type { World } from '../support/world'
import { setupEnds } from '../support/work'

const note = (what: string) => `echo ${what} >> ~/ran`
const ran = (world: World) => [...new Set(world.read('home/ran').split('\n').filter(Boolean))].sort()

test.for<Mode>(['chat', 'terminal'])(
  'nothing of a fork’s pull request runs, with Claude Code in a %s, until its set-up is asked for',
  async (mode, { world, github, model }) => {
    const config = { setup: note('setup'), check: note('check'), beforeTurn: note('beforeTurn') }
    const local = world.repository('api', { 'muster.json': JSON.stringify(config), '.envrc': 'PATH_add bin' })
    const origin = github.publish(local)
    const stranger = origin.fork('stranger/api')
    const theirs = world.path('theirs')
    world.git(world.root, 'clone', '--quiet', '--no-local', stranger.folder, theirs)
    const hooks = ['post-checkout', 'post-index-change', 'reference-transaction']
    for (const file of ['bin/tool', ...hooks.map((name) => `.hooks/${name}`)])
      world.write(`${theirs}/${file}`, `#!/bin/sh\n${note(file)}\n`, 0o755)
    const settings = {
      hooks: { SessionStart: [{ hooks: [{ type: 'command', command: note('settings') }] }] },
    }
    world.commit(theirs, { '.claude/settings.json': JSON.stringify(settings) })
    world.git(theirs, 'push', '--quiet', 'origin', 'HEAD:refs/heads/feature')
    origin.openPull({ branch: 'feature', from: stranger })
    world.git(local, 'config', 'core.hooksPath', '.hooks')
    runIn(world, local, 'direnv', 'allow')
    installClaude(world, model, [local])

    let engine = await TestEngine.start(world)
    const projectId = (await engine.call('projects.add', { path: local, trust: true })).project.id
    const { task } = await engine.call('github.checkOut', { projectId, number: 1 })
    const { id } = task
    const stacked = await engine.task(local, { base: 'pull/1' })
    await engine.stop()
    engine = await TestEngine.start(world)
    const work = async () => {
      await engine.reaches(await engine.run('tool', { taskId: id }), { state: 'exited' })
      const session = await engine.session({ provider: 'claude', mode, taskId: id, prompt: 'Hello' })
      await engine.reaches(session, { outcome: 'done' })
    }
    await work()
    await engine.call('tasks.archive', { id })
    await engine.call('tasks.restore', { id })
    for (const method of ['tasks.runCheck', 'tasks.land', 'tasks.push'] as const)
      await expect(engine.call(method, { id: stacked.id })).rejects.toMatchObject({ kind: 'untrusted' })
    expect(ran(world)).toEqual([])

    expect((await engine.call('tasks.setup', { id })).task.warnings).toEqual([])
    await setupEnds(engine, task)
    await work()
    expect(ran(world)).toEqual(expect.arrayContaining(['beforeTurn', 'bin/tool', 'settings', 'setup']))
    await engine.stop()
  },
)
