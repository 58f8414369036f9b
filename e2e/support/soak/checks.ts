import { readdirSync } from 'node:fs'
import { readlink } from 'node:fs/promises'
import type { EngineClient } from '@shared/client'
import type { Session } from '@shared/model'
import type { Stage } from '@shared/stage'
import type { App } from '../app'
import type { ModelServer } from '../model-server'
import { isAlive, readProc } from '../world'
import type { World } from '../world'
import { notedBy, workFile } from './programs'
import { findStageProblem, workOf } from './stages'
import { listAll } from './user'
import type { User } from './user'
import {
  findLandingProblems,
  findStartProblems,
  findStrayLandings,
  findStuck,
  findUnfollowed,
} from './workflows'

const STATES: Record<string, string> = { working: 'busy', blocked: 'waiting', idle: 'idle' }
const WORDS: Record<Stage, string> = {
  'needs-you': 'Needs you',
  working: 'Working',
  review: 'To review',
  idle: 'Idle',
  landed: 'Landed',
}

export interface Scene {
  app: App
  client: EngineClient
  world: World
  repository: string
  /** Where the agents and set-ups note what they truly do. */
  notes: World
  model: ModelServer
  user: User
}

/** Everything that is wrong just now. When nothing is, the tasks' stories go on from here. */
export async function findProblems(scene: Scene): Promise<string[]> {
  const { app, client, world, repository, notes, model, user } = scene
  const { tasks, sessions } = await listAll(client)
  const problems: string[] = []
  const expect = (holds: unknown, problem: string) => holds || problems.push(problem)
  // An agent that is held back by its task's failed set-up has no process yet.
  const isHeld = ({ taskId, state, pid }: Session) =>
    state === 'waiting' && !pid && tasks.some(({ id, need }) => id === taskId && need === 'failed-setup')
  const live = sessions.filter((session) => session.state !== 'exited' && !isHeld(session))

  for (const { pid, command } of world.processes()) {
    const owner = /MUSTER_SESSION_ID=([^\0]*)/.exec(readProc(pid, 'environ'))?.[1]
    expect(!owner || live.some(({ id }) => id === owner), `An orphan: ${command}`)
  }
  const count = (pattern: RegExp) => world.processes().filter(({ command }) => pattern.test(command)).length
  expect(count(/supervisor\.js/) === 1, 'Not one supervisor')
  expect(
    count(/^sleep 7001/) === live.filter(({ mode }) => mode === 'terminal').length,
    'Not one helper for each agent',
  )

  for (const { id, taskId, mode, state, pid = 0, lock, queue = [] } of live) {
    const truth = mode === 'chat' ? 'idle' : STATES[notedBy(notes, id).at(-1) ?? '']
    // The user's keys come without Enter, and so are a draft that no prompt may be typed into.
    const isBehindDraft =
      queue.some(({ waits }) => waits?.includes('what you have typed')) &&
      tasks.some((task) => task.id === taskId && user.storyOf(task).times('key') > 0)
    const isWaitingInVain =
      truth === 'idle' &&
      !isBehindDraft &&
      queue.some(({ status }) => status === 'queued' || status === 'sending')
    expect(
      state === truth && isAlive(pid) && !(lock && truth === 'idle') && !isWaitingInVain,
      `${mode} ${id} is ${state} (${lock}, ${JSON.stringify(queue)}), and truly ${truth}`,
    )
  }

  const actual = new Map<string, unknown>([
    ['draft', (await client.call('client.load', { key: 'soak' })).value],
  ])
  for (const { id, title, archived, operation, missing, path } of tasks) {
    expect(!operation && !missing, `${id} is ${operation ?? 'missing'}`)
    actual.set(`title ${id}`, title).set(`archived ${id}`, archived)
    actual.set(
      `work ${id}`,
      archived ? [...(user.allowed.get(`work ${id}`) ?? [])][0] : world.read(`${path}/${workFile(id)}`),
    )
  }
  for (const [key, values] of user.allowed) {
    expect(
      values.has(actual.get(key)),
      `${key} is ${String(actual.get(key))}, and not ${[...values].join(' or ')}`,
    )
    if (values.has(undefined) && !actual.has(key)) user.allowed.delete(key)
  }

  const baseFiles = world.git(repository, 'ls-tree', 'main')
  const sent = model.turns.map(({ prompt }) => prompt ?? '')
  const active = tasks
    .filter(({ archived }) => !archived)
    .map((task) => {
      const own = sessions.filter(({ taskId }) => taskId === task.id)
      const agent = own.find(({ role }) => !role)
      const notesSeen = notedBy(notes, agent?.id).length
      return { task, own, agent, notesSeen, story: user.storyOf(task), world, notes, baseFiles, sent }
    })
  for (const facts of active) {
    problems.push(...[findStageProblem(facts) ?? []].flat(), ...findStartProblems(facts, facts.own))
    problems.push(...findUnfollowed(facts, repository))
    const { agent, story } = facts
    if (agent?.mode !== 'chat') continue
    const { items } = await client.call('chat.history', { id: agent.id })
    const kept = [
      ...items.map((item) => 'text' in item && item.text),
      ...(agent.queue ?? []).map(({ preview }) => preview),
    ]
    for (const text of story.prompts.kept) expect(kept.includes(text), `The prompt "${text}" is lost`)
  }
  problems.push(
    ...findStrayLandings(world, repository),
    ...findStuck((await client.call('workflows.list', {})).workflows, tasks),
    ...findLandingProblems(world.git(repository, 'log', '--format=%s', 'main').split('\n'), user),
  )
  expect((await client.call('notices.list', {})).notices.length === 0, 'A notice is up')

  const shown: Record<string, string> | undefined = await app.evaluateInWindow(
    `Object.fromEntries([...document.querySelectorAll('[data-task]')].map((row) => [row.dataset.task, row.querySelector('[data-state-word]').textContent]))`,
  )
  for (const { id, stage } of active.map(({ task }) => task))
    expect(shown?.[id] === WORDS[stage], `The window shows ${shown?.[id]} for ${stage}`)

  for (const { task, agent, story, notesSeen } of problems.length === 0 ? active : []) {
    story.checked = {
      need: task.need,
      sessionId: agent?.id,
      notes: notesSeen,
      hadExited: agent?.state === 'exited',
      hadQueue: Boolean(agent?.queue?.length),
      trouble: agent?.trouble?.kind,
      work: workOf({ task, world }),
      wasEdited: story.hadRecently('edit') || (story.checked.wasEdited && task.need === 'failed-landing'),
    }
    story.recent = []
  }
  return problems
}

/** Each task's recent past, as the test and as the engine have it, for a run that has failed. */
export async function describeTasks({ client, user }: Scene): Promise<string> {
  const lines: string[] = []
  for (const task of (await listAll(client)).tasks) {
    const { events } = await client.call('tasks.timeline', { id: task.id })
    lines.push(
      `${task.id}: ${user.storyOf(task).recent.join(', ')}`,
      ...events.slice(-40).map(({ text }) => `  ${text}`),
    )
  }
  return lines.join('\n')
}

export const checkIntegrity = (app: App): Promise<string> =>
  app.read(() => {
    const { DatabaseSync } = process.getBuiltinModule('node:sqlite')
    const database = new DatabaseSync(`${process.env.MUSTER_HOME}/muster.db`, { readOnly: true })
    const { integrity_check: verdict } = database.prepare('PRAGMA integrity_check').get() ?? {}
    database.close()
    return String(verdict)
  })

/** What the engine holds once every session has been stopped. */
export async function footprint({ app, client }: Scene) {
  const { pid } = await client.call('initialize', {})
  const heapMb = await app.read(() => {
    process.getBuiltinModule('node:v8').setFlagsFromString('--expose-gc')
    process.getBuiltinModule('node:vm').runInNewContext('gc')()
    const { heapUsed, arrayBuffers } = process.memoryUsage()
    return (heapUsed + arrayBuffers) / 2 ** 20
  })
  // Chromium opens the files of its own caches some seconds after a start, and keeps them.
  const targets = await Promise.all(
    readdirSync(`/proc/${pid}/fd`).map((fd) => readlink(`/proc/${pid}/fd/${fd}`).catch(() => '')),
  )
  return { heapMb, descriptors: targets.filter((path) => !/Cache\/(data_\d|index)$/.test(path)).length }
}
