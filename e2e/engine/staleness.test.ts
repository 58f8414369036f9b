import { rmSync } from 'node:fs'
import { expect } from 'vitest'
import { muster } from '../support/cli'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { gateMeasuring } from '../support/git-calls'
import { lines, projectIn } from '../support/projects'
import { teamIn } from '../support/team'

const listed = async (engine: TestEngine) => (await engine.call('tasks.list', {})).tasks

test(
  'after a restart, what was measured before says so until it is measured again, and that costs no event',
  { tags: ['posix'] },
  async ({ world }) => {
    const gate = gateMeasuring(world)
    let engine = await TestEngine.start(world)
    const { projectId, repository, task, git } = await teamIn(engine, world)
    const [edited, merged, idle] = [await task({ e: 'e\n' }), await task({ m: 'm\n' }), await task()]
    world.commit(merged.path, {})
    const counts = async () => (await listed(engine)).map(({ stage, changes }) => [stage, changes])
    const one = { files: 1, added: 1, removed: 0 }
    const none = { files: 0, added: 0, removed: 0 }
    await engine.call('projects.fetch', { id: projectId })
    await expect.poll(counts).toEqual([
      ['review', one],
      ['review', one],
      ['idle', none],
    ])
    await engine.stop()

    edited.write({ e: 'e\ne\n' })
    idle.write({ i: 'i\n' })
    git('merge', '--quiet', `${merged.branch}`)
    gate.close()
    engine = await TestEngine.start(world)
    expect(await counts()).toEqual([
      ['review', { ...one, isStale: true }],
      ['review', { ...one, isStale: true }],
      ['idle', { ...none, isStale: true }],
    ])
    const upstream = async () => (await engine.call('projects.list', {})).projects[0]?.upstream
    const first = await upstream()
    expect([first?.ahead, first?.isStale]).toEqual(first?.isStale ? [0, true] : [1, undefined])
    const ls = async () => (await muster(world, ['ls'], { cwd: repository })).stdout
    expect(await ls()).toContain('It has no changes. Counting again…')
    const report = async () => (await muster(world, ['report'], { cwd: repository })).stdout
    expect(await report()).toContain('Counting again…')
    expect(engine.events.filter(({ type }) => type === 'task.updated')).toEqual([])

    // The newest is measured first, and then the one that is looked at.
    await expect.poll(gate.hasHeld).toBe(true)
    await engine.call('review.changes', { taskId: edited.id })
    gate.open()
    await expect.poll(counts).toEqual([
      ['review', { ...one, added: 2 }],
      ['landed', none],
      ['review', one],
    ])
    const order = new Set(
      engine.events.flatMap((event) => (event.type === 'task.updated' ? event.taskId : [])),
    )
    expect([...order]).toEqual([idle.id, edited.id, merged.id])
    await expect.poll(ls).not.toContain('Counting again')
    expect(await report()).not.toContain('Counting again')
    await expect.poll(upstream).not.toHaveProperty('isStale')
    expect(await upstream()).toMatchObject({ ahead: 1 })
    await engine.stop()
  },
)

test(
  'a task that waits long for its measuring says so, whether it or its base has changed',
  { tags: ['posix', 'slow'] },
  async ({ world }) => {
    const gate = gateMeasuring(world)
    const engine = await TestEngine.start(world)
    const { repository, task } = await projectIn(engine, world)
    const [edited, other] = [await task({ e: 'e\n' }), await task({ o: 'o\n' })]
    const shown = async () =>
      (await listed(engine)).map(({ changes, behind }) => [changes?.files, behind, changes?.isStale])
    await expect.poll(shown).toEqual([
      [1, undefined, undefined],
      [1, undefined, undefined],
    ])

    gate.close()
    edited.write({ f: 'f\n' })
    await expect.poll(() => engine.latest(edited)?.changes?.isStale).toBe(true)
    world.commit(repository, { a: lines(40, { 0: 'main' }) })
    await expect.poll(() => engine.latest(other)?.changes?.isStale).toBe(true)
    gate.open()
    await expect.poll(shown).toEqual([
      [2, 1, undefined],
      [1, 1, undefined],
    ])
    await engine.stop()
  },
)

test(
  'a project that has gone keeps no old comparison with its remote',
  { tags: ['posix', 'slow'] },
  async ({ world }) => {
    let engine = await TestEngine.start(world)
    const { projectId, repository } = await teamIn(engine, world)
    expect((await engine.call('projects.fetch', { id: projectId })).project.upstream).toBeDefined()
    await engine.stop()

    rmSync(repository, { recursive: true })
    engine = await TestEngine.start(world)
    await expect
      .poll(async () => (await engine.call('projects.list', {})).projects[0])
      .not.toHaveProperty('upstream')
    await engine.stop()
  },
)

test(
  'no mark is left on a task that will not be measured',
  { tags: ['posix', 'slow'] },
  async ({ world }) => {
    let engine = await TestEngine.start(world)
    const { task } = await projectIn(engine, world)
    const [archived, gone] = [await task({ a: 'a' }), await task({ g: 'g' })]
    const plain = world.repository('plain')
    await engine.task(plain, { inPlace: true })
    await expect
      .poll(async () => (await listed(engine)).map(({ changes }) => changes?.files))
      .toEqual([1, 1, 0])
    await engine.stop()

    for (const path of [gone.path, `${plain}/.git`]) rmSync(path, { recursive: true })
    archived.write({ more: 'm' })
    engine = await TestEngine.start(world)
    expect((await engine.call('tasks.archive', { id: archived.id })).task.changes?.files).toBe(2)
    await expect
      .poll(async () => (await listed(engine)).filter(({ changes }) => changes?.isStale))
      .toEqual([])
    await engine.stop()
  },
)
