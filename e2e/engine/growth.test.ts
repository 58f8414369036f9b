import { renameSync } from 'node:fs'
import { expect } from 'vitest'
import type { Task } from '@shared/model'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { noteGitCalls } from '../support/git-calls'
import { lines, projectIn } from '../support/projects'
import { teamIn } from '../support/team'

const named = (calls: string[], verb: string) => calls.filter((call) => call.split(' ').includes(verb))

test(
  'a commit on the base costs the same few git calls for any number of tasks, and each is further behind',
  { tags: ['posix'] },
  async ({ engine, world }) => {
    const { projectId, repository, task } = await projectIn(engine, world)
    const { callsOf } = noteGitCalls(engine)
    const tasks = [await task(), await task({ a: lines(40, { 0: 'one' }) })]
    tasks.push(await task({ a: lines(40, { 0: 'other' }) }))
    world.commit(tasks[2]?.path ?? '', {})
    const calls = await callsOf(projectId, () => world.commit(repository, { b: 'b' }))
    // The project's comparison with its remotes reads their names.
    const verbs = calls.map((call) => call.split(' ')[0] ?? '').filter((verb) => verb !== 'config')
    expect(verbs.sort()).toEqual([
      'diff-tree',
      'for-each-ref',
      'for-each-ref',
      'log',
      'merge-base',
      'rev-list',
      'rev-list',
    ])
    expect(tasks.map((one) => engine.latest(one)?.behind)).toEqual([1, 1, 1])
    expect((await engine.call('conflicts.list', { projectId })).conflicts).toHaveLength(1)
  },
)

test(
  'an edit merges its own pairs in one call, and a commit on the base merges none again',
  { tags: ['posix'] },
  async ({ engine, world }) => {
    const { projectId, repository, task } = await projectIn(engine, world)
    const { callsOf } = noteGitCalls(engine)
    for (const text of ['one', 'two', 'three']) await task({ a: lines(40, { 0: text }) })
    const edited = await task({ a: lines(40, { 20: 'apart' }) })
    const conflicts = async () => (await engine.call('conflicts.list', { projectId })).conflicts

    const ofEdit = await callsOf(projectId, () => edited.write({ a: lines(40, { 0: 'four' }) }))
    expect(['merge-tree', 'cat-file'].map((verb) => named(ofEdit, verb).length)).toEqual([1, 1])
    const before = await conflicts()
    expect(before.map(({ hunks }) => hunks.map(({ ours, theirs }) => ours + theirs).join())).toEqual(
      ['one two', 'one three', 'one four', 'two three', 'two four', 'three four'].map(
        (pair) => `${pair.replace(' ', '\n')}\n`,
      ),
    )

    const ofCommit = await callsOf(projectId, () => world.commit(repository, { a: lines(40, { 0: 'main' }) }))
    expect(named(ofCommit, '--stdin').filter((call) => call.includes('merge-tree'))).toEqual([])
    expect((await conflicts()).filter(({ base }) => !base)).toEqual(before)
    expect((await conflicts()).filter(({ base }) => base)).toHaveLength(4)
  },
)

test(
  'pairs are merged one by one where git is too old to take many',
  { tags: ['posix', 'slow'] },
  async ({ engine, world }) => {
    world.script('git', `[[ "$*" = *merge-tree*--stdin* ]] && exit 129; PATH=\${PATH#*:} exec git "$@"`)
    const { projectId, task } = await projectIn(engine, world)
    for (const text of ['one', 'two', 'three']) await task({ 'odd\nname': text })
    await expect
      .poll(async () =>
        (await engine.call('conflicts.list', { projectId })).conflicts.map(({ hunks }) => hunks),
      )
      .toMatchObject([[{ ours: 'one\n' }], [{ theirs: 'three\n' }], [{ path: 'odd\nname', ours: 'two\n' }]])
  },
)

test(
  'after each kind of move of a base, tasks are shown as a restart finds them',
  { tags: ['posix', 'slow'], timeout: 240_000 },
  async ({ world }) => {
    let engine = await TestEngine.start(world)
    const { projectId, repository, task, git, colleague } = await teamIn(engine, world)
    const committed = async (files: Record<string, string>) => {
      const made = await task(files)
      world.commit(made.path, {})
      return made
    }
    const [idle, , copied] = [
      await task(),
      await task({ a: lines(40, { 0: 'ours' }) }),
      await task({ c: 'c' }),
    ]
    const [merged, squashed, pushed, landing] = [
      await committed({ m: 'm' }),
      await committed({ s: 's' }),
      await committed({ p: 'p' }),
      await committed({ l: 'l' }),
    ]
    const undone = await committed({ u: 'u' })
    undone.git('push', '--quiet', 'origin', 'HEAD')
    undone.git('revert', '--no-edit', 'HEAD')
    pushed.git('push', '--quiet', 'origin', 'HEAD')
    const fetch = () => git('fetch', '--quiet')
    const moves: Record<string, () => unknown> = {
      'a commit': () => world.commit(repository, { other: '1' }),
      'a merge': () => git('merge', '--quiet', '--no-edit', `${merged.branch}`),
      'a squash': () => (git('merge', '--squash', `${squashed.branch}`), git('commit', '-m', 'Squashed')),
      'the same change': () => world.commit(repository, { c: 'c' }),
      'a landing': () => engine.call('tasks.land', { id: landing.id }),
      'a conflict': () => world.commit(repository, { a: lines(40, { 0: 'theirs' }) }),
      'an amend': () => git('commit', '--amend', '-m', 'Amended'),
      'a push': () => git('push', '--quiet'),
      'a merge on the remote': () => (colleague.squash(pushed.branch), fetch()),
      'a part merged there': () => (colleague.squash(undone.branch), fetch()),
      'a pull': () => git('merge', '--ff-only', 'origin/main'),
      'a divergence': () => (world.commit(repository, { other: '2' }), colleague.push({ far: '1' }), fetch()),
      'a reset': () => git('reset', '--hard', 'origin/main'),
    }
    const pick = ({ stage, reason, behind, isInBase, landedIn, fork, changes, takenIn }: Task) => ({
      stage,
      reason,
      behind,
      isInBase,
      landedIn,
      fork,
      changes,
      takenIn,
    })
    const shown = async () => ({
      ...(await engine.call('conflicts.list', { projectId })),
      tasks: (await engine.call('tasks.list', {})).tasks.map(pick),
    })
    await noteGitCalls(engine).atRest(projectId)
    for (const [name, move] of Object.entries(moves)) {
      await move()
      await noteGitCalls(engine).atRest(projectId)
      const followed = await shown()
      await engine.stop()
      engine = await TestEngine.start(world)
      await noteGitCalls(engine).atRest(projectId)
      expect(followed, name).toEqual(await shown())
    }
    expect([idle, copied, merged, squashed, pushed, landing].map((one) => engine.latest(one)?.stage)).toEqual(
      ['idle', ...Array(5).fill('landed')],
    )
    await engine.stop()
  },
)

test(
  'tasks in the project’s own folder share a measuring, and archived ones cost a landing nothing',
  { tags: ['posix', 'slow'], timeout: 120_000 },
  async ({ engine, world }) => {
    const { projectId, repository, task } = await projectIn(engine, world)
    const { callsOf } = noteGitCalls(engine)
    const landing = async (name: string) => {
      const { land } = await task({ [name]: name })
      return (await callsOf(projectId, land)).length
    }
    // A landing's own measurings may fall together or not.
    const fewest = async (name: string) =>
      Math.min(await landing(`${name}1`), await landing(`${name}2`), await landing(`${name}3`))
    await landing('first')
    const alone = await fewest('second')
    for (let count = 0; count < 10; count++)
      await engine.call('tasks.archive', { id: (await task({ own: `${count}` })).id })
    expect(await fewest('third')).toBeLessThan(alone + 10)

    const sharers = await Promise.all(Array.from({ length: 10 }, () => task({}, { inPlace: true })))
    const calls = await callsOf(projectId, () => world.write(`${repository}/new`, 'new\n'))
    expect(sharers.map((one) => engine.latest(one)?.changes?.added)).toEqual(Array(10).fill(1))
    expect(named(calls, 'status').length).toBeLessThanOrEqual(3)
  },
)

test(
  'a new file in a folder that the base or another task has moved is a conflict',
  { tags: ['posix', 'slow'] },
  async ({ engine, world }) => {
    const files = { 'auth/a': lines(40), 'views/v': lines(30), 'kept/k': lines(20), 'kept/l': 'l' }
    const { projectId, repository, task, git } = await projectIn(engine, world, files)
    const { atRest } = noteGitCalls(engine)
    const [adder, other, mover] = [
      await task({ 'auth/new': 'n' }),
      await task({ 'views/w': 'w' }),
      await task(),
    ]
    await task({ 'kept/new': 'n' })
    async function conflicts() {
      await atRest(projectId)
      return (await engine.call('conflicts.list', { projectId })).conflicts.map(({ taskIds, paths }) => [
        ...taskIds,
        ...paths,
      ])
    }
    renameSync(`${mover.path}/views`, `${mover.path}/pages`)
    const ofPair = [other.id, mover.id, 'pages/w']
    await expect.poll(conflicts).toEqual([ofPair])

    git('mv', 'auth', 'login')
    git('mv', 'kept/k', 'k')
    world.commit(repository, {})
    const ofBase = [adder.id, 'login/new']
    await expect.poll(conflicts).toEqual([ofBase, ofPair])
    expect(await adder.land()).toMatchObject({ landed: false })

    world.commit(repository, { 'views/main': 'm' })
    await expect.poll(conflicts).toEqual([ofBase, ofPair, [mover.id, 'pages/main']])
  },
)
