import { execFileSync } from 'node:child_process'
import type { TestEngine } from './engine'
import { setupEnds } from './work'
import type { World } from './world'

export const runIn = (world: World, cwd: string, program: string, ...args: string[]) =>
  execFileSync(program, args, { cwd, env: world.env, encoding: 'utf8', stdio: 'pipe' })

const note = (who: string) => `echo "${who} $GREETING $(tool)" >> ~/seen`

/** Each of its commands notes `GREETING`, and what the `tool` on its PATH prints: the folder that it lies in. */
export function notingRepository(world: World, files: Record<string, string>): string {
  const config = { setup: note('setup'), check: note('check'), run: note('run') }
  const repository = world.repository('api', {})
  world.write(`${repository}/bin/tool`, '#!/bin/sh\ndirname "$(dirname "$0")"\n', 0o755)
  world.commit(repository, { ...files, 'muster.json': JSON.stringify(config) })
  return repository
}

/** Sets a task up, runs an agent that writes `edits`, checks and lands. Returns the notes, with short names for folders. */
export async function notesOfOneLife(engine: TestEngine, repository: string, edits: Record<string, string>) {
  const { world } = engine
  world.write('home/seen', '')
  await engine.call('projects.add', { path: repository, trust: true })
  const task = await engine.task(repository)
  await setupEnds(engine, task)
  for (const [name, text] of Object.entries(edits)) world.write(`${task.path}/${name}`, text)
  await engine.reaches(await engine.run(note('agent'), { taskId: task.id }), { state: 'exited' })
  await engine.reaches((await engine.call('tasks.run', { id: task.id })).session.id, { state: 'exited' })
  await engine.call('tasks.runCheck', { id: task.id })
  await engine.call('tasks.land', { id: task.id })
  const notes = world
    .read('home/seen')
    .replaceAll(task.path, 'task')
    .replaceAll(world.path('data/run/landing', task.id), 'landing')
  return { notes: notes.trim().split(/ *\n/), warnings: engine.latest(task)?.warnings }
}

export const NOTES_WITH = ['setup', 'agent', 'run', 'check']
  .map((who) => `${who} hello task`)
  .concat('setup hello landing', 'check hello landing')
export const NOTES_WITHOUT = ['setup', 'agent', 'run', 'check', 'setup', 'check']
