import { existsSync, rmSync } from 'node:fs'
import { expect } from 'vitest'
import type { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { setupEnds } from '../support/work'

async function accept(engine: TestEngine, path: string, values?: Record<string, unknown>) {
  const { id } = (await engine.call('projects.add', { path })).project
  values ??= (await engine.call('projects.suggestConfig', { id })).values
  await engine.call('projects.configure', { id, values, private: true })
}

async function readyTask(engine: TestEngine, path: string) {
  const task = await engine.task(path)
  expect((await setupEnds(engine, task)).state).toBe('done')
  return engine.latest(task) ?? task
}

test('.worktreeinclude is read for each task, and reaches beyond a project’s subfolder', async ({
  world,
  engine,
}) => {
  const files = { '.gitignore': '*.local\n*.pem\n', '.worktreeinclude': '*.local\n', 'web/index.html': '' }
  const repository = world.repository('api', files)
  await accept(engine, `${repository}/web`)
  const names = ['root.local', 'web/later.local', 'web/key.pem']
  for (const name of names) world.write(`${repository}/${name}`, '')
  const copied = async () => {
    const { worktree } = await readyTask(engine, `${repository}/web`)
    return names.filter((name) => existsSync(`${worktree}/${name}`))
  }
  expect(await copied()).toEqual(['root.local', 'web/later.local'])
  world.write(`${repository}/.worktreeinclude`, '*.pem\n')
  expect(await copied()).toEqual(['web/key.pem'])
})

test('a secret is not copied to where git would commit it', async ({ world, engine }) => {
  const repository = world.repository('api', { '.gitignore': '.env.local\n' })
  // The rule for `.env` is not committed yet, and `keys` brings its own.
  const files = {
    '.gitignore': '.env*\n',
    '.env': '',
    '.env.local': '',
    'keys/.gitignore': '*',
    'keys/a': '',
  }
  for (const [name, text] of Object.entries(files)) world.write(`${repository}/${name}`, text)
  await accept(engine, repository, { copy: ['.env*', 'keys'] })
  const { id: taskId, path, warnings } = await readyTask(engine, repository)
  expect((await engine.call('review.changes', { taskId })).files).toEqual([])
  expect(['.env.local', 'keys/a'].filter((name) => !existsSync(`${path}/${name}`))).toEqual([])
  expect(warnings).toEqual([expect.stringMatching(/^Not copied.*: \.env\. /)])
})

test('a check does not pass on the project’s copy of a file that the task deleted', async ({
  world,
  engine,
}) => {
  const repository = world.repository('api', { '.env.example': '' })
  await accept(engine, repository, { copy: '.env*', check: 'test -e .env.example' })
  const { id, path } = await readyTask(engine, repository)
  rmSync(`${path}/.env.example`)
  expect(await engine.call('tasks.land', { id })).toMatchObject({ reason: 'The check failed.' })
})
