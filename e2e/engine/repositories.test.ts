// e2e/full/repositories.test.ts has the whole table of layouts.
import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { test } from '../support/fixtures'
import { lines, projectIn } from '../support/projects'
import { FILTERED, Site } from '../support/repositories/site'
import { cloneWithGitCrypt } from '../support/repositories/tools'
import { until } from '../support/until'
import { taskReaches } from '../support/work'

const changed = (path: string) => ({
  kind: 'conflict',
  message: `${path} changed after the review was shown. Look again first.`,
  details: { cause: 'changed' },
})

test('git-crypt: readable files, a clean status and a readable review, and no plain text in git once it is locked', async ({
  world,
  engine,
}) => {
  const site = new Site(world)
  const project = cloneWithGitCrypt(site)
  const { id: taskId, path } = await engine.task(project)
  const file = join(path, FILTERED)
  expect([world.read(file), world.git(path, 'status', '--porcelain')]).toEqual(['first key\n', ''])

  world.write(file, lines(40))
  await engine.call('review.commit', { taskId, message: 'Keys' })
  world.write(file, lines(40, { 2: 'kept', 38: 'discarded' }))
  const { from, to } = await engine.call('review.changes', { taskId, scope: 'uncommitted' })
  const shown = { taskId, from, to, path: FILTERED }
  expect((await engine.call('review.diff', shown)).patch).toContain('\n-line 2\n+kept\n')
  await engine.call('review.discard', { ...shown, hunk: 1 })
  expect(world.read(file)).toBe(lines(40, { 2: 'kept' }))

  site.run(project, 'git-crypt', 'lock')
  const refusal = /keys\.dat is meant to be encrypted.*Unlock the repository/
  await expect(engine.call('checkpoints.create', { taskId })).rejects.toThrow(refusal)
  await expect(engine.call('review.commit', { taskId, message: 'Leak' })).rejects.toThrow(refusal)
  expect((await engine.call('tasks.land', { id: taskId })).reason).toMatch(refusal)
  expect(world.git(project, 'cat-file', '--batch-all-objects', '--batch')).not.toContain('kept')
})

test('a commit, a rewind and a landing take only the files that the review showed', async ({
  world,
  engine,
}) => {
  const check = 'touch ~/checking; while [ -e ~/hold ]; do sleep 0.05; done'
  const { task, onMain } = await projectIn(engine, world, { 'muster.json': JSON.stringify({ check }) })
  const [first, second] = [await task({ first: '1\n' }), await task({ seen: '1\n' })]
  const taskId = second.id
  const look = async () => (await engine.call('review.changes', { taskId })).to
  const id = await second.checkpoint()
  let to = await look()
  second.write({ unseen: '1\n' })
  await expect(engine.call('review.commit', { taskId, message: 'Work', to })).rejects.toMatchObject(
    changed('unseen'),
  )
  await expect(engine.call('checkpoints.restore', { id, to })).rejects.toMatchObject(changed('unseen'))
  await expect(second.land({ to })).rejects.toMatchObject(changed('unseen'))
  expect(second.git('status', '--porcelain')).toBe('?? seen\n?? unseen')

  // It can also change while the landing waits for its turn.
  world.write('home/hold', '')
  const ahead = first.land()
  await until(() => existsSync(world.path('home/checking')))
  to = await look()
  const queued = second.land({ to })
  await taskReaches(engine, taskId, { reason: /Waiting for its turn/ })
  second.write({ late: '1\n' })
  rmSync(world.path('home/hold'))
  await ahead
  expect(await queued).toMatchObject({ landed: false, reason: changed('late').message })
  expect(await second.land({ to: await look() })).toMatchObject({ landed: true })
  expect(onMain()).toEqual(['first', 'late', 'muster.json', 'seen', 'unseen'])
})

test('what git or a hook printed can be read whole, beside a next step', async ({ world, engine }) => {
  const { task, hook, git, projectId } = await projectIn(engine, world, {
    '.gitattributes': 'a filter=odd\n',
    a: 'a\n',
  })
  const report = lines(1500).trimEnd()
  const printReport = `printf '\\033[31m'; cat '${world.write('report', `${report}\n`)}'`
  hook('post-checkout', `${printReport}; exit 1`)
  const work = await task({ b: 'b\n' })
  expect(work.warnings).toEqual([`The post-checkout hook failed: line 1497 line 1498 line 1499\n${report}`])
  hook('post-checkout', '')

  const commit = () => engine.call('review.commit', { taskId: work.id, message: 'Work' })
  hook('pre-commit', `${printReport}; exit 1`)
  await expect(commit()).rejects.toMatchObject({
    message: 'A hook refused the commit. Fix what it reports, and try again.',
    details: { cause: 'hook', output: report },
  })
  expect(await work.land()).toMatchObject({ landed: false, output: report })
  hook('pre-commit', '')

  git('remote', 'add', 'origin', world.repository('origin', {}, 'other'))
  hook('pre-push', `${printReport}; exit 1`)
  await expect(engine.call('tasks.push', { id: work.id })).rejects.toMatchObject({
    details: { output: expect.stringContaining(report) },
  })

  for (const setting of ['commit.gpgSign=true', 'gpg.format=ssh', `user.signingKey=${world.path('no-key')}`])
    git('config', ...setting.split('='))
  await expect(commit()).rejects.toMatchObject({
    message: expect.stringContaining('Check user.signingKey'),
    details: { cause: 'signing' },
  })
  expect((await work.land()).reason).toContain('Check user.signingKey')

  git('config', 'filter.odd.smudge', `${printReport} >&2; exit 1`)
  git('config', 'filter.odd.required', 'true')
  const { id } = (await engine.call('tasks.start', { projectId, provider: 'shell' })).task
  const failed = await taskReaches(engine, id, {
    need: 'failed-start',
    reason: /mend filter\.odd in your git configuration/,
  })
  expect(failed.output).toContain(report)
  git('config', '--remove-section', 'filter.odd')
  await engine.call('tasks.continue', { id })
  await taskReaches(engine, id, { stage: 'idle', output: undefined })
})
