import { readdirSync } from 'node:fs'
import type { EngineClient } from '@shared/client'
import type { App } from '../app'
import type { ModelServer } from '../model-server'
import { isAlive, readProc } from '../world'
import type { World } from '../world'
import { listAll } from './user'
import type { User } from './user'

const STATES: Record<string, string> = { working: 'busy', blocked: 'waiting', idle: 'idle' }
const WORDS: Record<string, string> = { busy: 'Working', waiting: 'Needs you' }

export interface Scene {
  app: App
  client: EngineClient
  world: World
  /** Where the agents note their true states. */
  notes: World
  model: ModelServer
  user: User
}

/** Everything that is wrong just now. */
export async function findProblems({ app, client, world, notes, model, user }: Scene): Promise<string[]> {
  const { tasks, sessions } = await listAll(client)
  const problems: string[] = []
  const expect = (holds: unknown, problem: string) => holds || problems.push(problem)
  const live = sessions.filter(({ state }) => state !== 'exited')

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

  for (const { id, mode, state, pid = 0, lock, queue = [] } of live) {
    const truth = mode === 'chat' ? 'idle' : STATES[notes.read(`home/${id}`).trim()]
    const isWaitingInVain = queue.some(({ status }) => status === 'queued' || status === 'sending')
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
      archived ? [...(user.allowed.get(`work ${id}`) ?? [])][0] : world.read(`${path}/work`),
    )
  }
  for (const [key, values] of user.allowed) {
    expect(
      values.has(actual.get(key)),
      `${key} is ${String(actual.get(key))}, and not ${[...values].join(' or ')}`,
    )
    if (values.has(undefined) && !actual.has(key)) user.allowed.delete(key)
  }
  for (const { id, queue = [] } of sessions.filter((session) => user.prompts.has(session.id))) {
    const { items } = await client.call('chat.history', { id })
    const kept = [...items.map((item) => 'text' in item && item.text), ...queue.map(({ preview }) => preview)]
    for (const text of user.prompts.get(id) ?? []) expect(kept.includes(text), `The prompt "${text}" is lost`)
  }
  const sent = model.turns.map(({ prompt }) => prompt)
  expect(new Set(sent).size === sent.length, 'A prompt was sent twice')
  expect((await client.call('notices.list', {})).notices.length === 0, 'A notice is up')

  const shown: Record<string, string> | undefined = await app.evaluateInWindow(
    `Object.fromEntries([...document.querySelectorAll('[data-task]')].map((row) => [row.dataset.task, row.querySelector('[data-state-word]').textContent]))`,
  )
  for (const { id } of tasks.filter(({ archived }) => !archived)) {
    const wanted = WORDS[live.find(({ taskId }) => taskId === id)?.state ?? '']
    const word = shown?.[id]
    expect(
      word && (wanted ? word === wanted : !Object.values(WORDS).includes(word)),
      `The window shows ${word} for ${wanted}`,
    )
  }
  return problems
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
  return { heapMb, descriptors: readdirSync(`/proc/${pid}/fd`).length }
}
