// The part of a fixture that is about files: archives, checkpoints, marks, landings and a race.
import { rmSync, symlinkSync } from 'node:fs'
import type { TestEngine } from '../engine'
import { until } from '../until'
import { IMAGE } from './fixture'

export async function makeArchive(engine: TestEngine, repository: string) {
  const { world } = engine
  const { id, path } = await engine.task(repository, { title: 'Old work' })
  world.commit(path, { 'committed.txt': 'committed\n' }, 'Begin the old work')
  world.write(`${path}/staged.txt`, 'staged\n')
  world.git(path, 'add', 'staged.txt')
  world.write(`${path}/staged.txt`, 'staged, then edited\r\n')
  world.write(`${path}/tools/naïve.sh`, '#!/bin/sh\n', 0o755)
  world.write(`${path}/.env`, 'KEY=ignored\n', 0o600)
  symlinkSync('staged.txt', `${path}/link`)
  rmSync(`${path}/README.md`)
  await engine.call('tasks.archive', { id })
}

export async function makeReviewedTask(engine: TestEngine, repository: string) {
  const { id: taskId, path } = await engine.task(repository, { title: 'Fix login' })
  const write = (name: string, text: string) => engine.world.write(`${path}/${name}`, text)
  const list = async () => (await engine.call('checkpoints.list', { taskId })).checkpoints
  await engine.call('tasks.update', { id: taskId, pinned: true })

  const chat = await engine.session({ provider: 'zot', mode: 'chat', taskId })
  await engine.turn(chat, '[[shell echo first > login.txt]]')
  await engine.call('sessions.prompt', { id: chat, text: 'Mind the otter [[say Noted]]', images: [IMAGE] })
  await until(async () => (await engine.items(chat)).some(({ text }) => text === 'Noted'))
  await engine.reaches(chat, { state: 'idle', lock: undefined })
  await until(async () => (await list()).some(({ kind }) => kind === 'after-turn'))

  const firstDraft = (await engine.call('checkpoints.create', { taskId })).checkpoint.id
  write('login.txt', 'second\n')
  write('notes.txt', 'discarded\n')
  const rewound = await engine.call('checkpoints.restore', { id: firstDraft })
  await engine.call('checkpoints.restore', { id: rewound.undo })
  const { from, to } = await engine.call('review.changes', { taskId })
  const { undo, paths } = await engine.call('review.discard', { taskId, from, to, path: 'notes.txt' })

  const seen = await engine.call('review.changes', { taskId })
  await engine.call('review.markViewed', { taskId, path: 'login.txt', version: seen.files[0]?.version })
  await engine.call('review.markSeen', { taskId, to: seen.to })
  write('unseen.txt', 'unseen\n')
  write('.env', 'KEY=live\n')
  return { chat, firstDraft, undoOfDiscard: { id: undo, paths }, checkpoints: await list() }
}

export async function makeLandings(engine: TestEngine, repository: string) {
  for (const [title, file] of [
    ['Landed work', 'landed.txt'],
    ['Failed landing', 'broken'],
  ]) {
    const { id, path } = await engine.task(repository, { title })
    engine.world.write(`${path}/${file}`, `${title}\n`)
    await engine.call('tasks.land', { id, fixRounds: 0 })
  }
}

/** Its check is still running when the engine is killed. */
export async function startSlowLanding(engine: TestEngine, repository: string) {
  const task = await engine.task(repository, { title: 'Slow landing' })
  engine.world.write(`${task.path}/slow`, 'slow\n')
  engine.client.notify('tasks.land', { id: task.id, fixRounds: 0 })
  await until(() => engine.latest(task)?.landing?.state === 'checking')
}

export async function makeRace(engine: TestEngine, projectId: string) {
  const entrants = ['first', 'second'].map((model) => ({ provider: 'zot', mode: 'chat' as const, model }))
  const race = { projectId, title: 'Race', prompt: '[[shell echo 42 > answer]]', entrants }
  const { raceId, tasks } = await engine.call('races.create', race)
  await until(() => tasks.every((task) => engine.latest(task)?.checked?.state === 'passed'))
  return raceId
}

export async function makeRemovedProject(engine: TestEngine) {
  const { world } = engine
  const repository = world.repository('retired', { 'muster.json': '{"run": "echo never trusted"}' })
  const live = await engine.task(repository, { title: 'Left behind' })
  const archived = await engine.task(repository, { title: 'Left archived' })
  for (const { path, title } of [live, archived]) world.write(`${path}/work.txt`, title)
  await engine.call('tasks.archive', { id: archived.id })
  await engine.call('projects.remove', { id: live.projectId })
  return { projectId: live.projectId, tasks: [live, archived] }
}
