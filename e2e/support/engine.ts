import { spawn } from 'node:child_process'
import { join } from 'node:path'
import { EngineClient } from '@shared/client'
import type { Params, Result } from '@shared/contract'
import type { EngineEvent, Session, Task } from '@shared/model'
import type { Locator } from '@shared/transcripts'
import { LineSplitter } from '../../src/main/processes/lines'
import { until } from './until'
import { NODE, ROOT } from './world'
import type { World } from './world'

export const CLI = join(ROOT, 'out/main/cli.js')
export const base64 = (text: string) => Buffer.from(text).toString('base64')
export const fromBase64 = (text: string) => Buffer.from(text, 'base64').toString()

/** `muster serve --stdio`, started as a script would start it. */
export class TestEngine {
  readonly process
  readonly exited: Promise<number | string | null>
  readonly client = new EngineClient((message) => this.process.stdin.write(`${JSON.stringify(message)}\n`))
  readonly call = this.client.call.bind(this.client)
  readonly messages: any[] = []
  readonly events: EngineEvent[] = []
  stderr = ''
  pid = 0

  constructor(
    readonly world: World,
    args: string[] = [],
    wrapper: string[] = [],
  ) {
    const [program = '', ...rest] = [...wrapper, NODE, CLI, 'serve', '--stdio', ...args]
    this.process = spawn(program, rest, { env: world.env, cwd: world.root })
    world.started.push(this.process)
    this.exited = new Promise((resolve) => this.process.on('exit', (code, signal) => resolve(code ?? signal)))
    const lines = new LineSplitter(Infinity, (line) => {
      const message = JSON.parse(line)
      this.messages.push(message)
      if (!Array.isArray(message)) this.client.receive(message)
    })
    this.process.stdout.on('data', (chunk) => lines.push(chunk)).on('close', () => this.client.close())
    this.process.stderr.on('data', (chunk) => (this.stderr += chunk))
    this.process.stdin.on('error', () => undefined)
    this.client.on('event', (event) => this.events.push(event))
  }

  static async start(world: World, args: string[] = [], wrapper: string[] = []): Promise<TestEngine> {
    const engine = new TestEngine(world, args, wrapper)
    const greeting = engine.call('initialize', { client: { name: 'test', version: '1' } })
    engine.pid = (
      await greeting.catch(() => Promise.reject(new Error(`The engine did not start: ${engine.stderr}`)))
    ).pid
    await engine.call('events.subscribe', {})
    return engine
  }

  /** File permissions bind it, even if the tests run as root. */
  static startUnprivileged(world: World): Promise<TestEngine> {
    const dropping = ['setpriv', '--bounding-set=-dac_override,-dac_read_search', '--inh-caps=-all']
    return TestEngine.start(world, [], process.getuid?.() === 0 ? dropping : [])
  }

  async stop() {
    this.process.stdin.end()
    return this.exited
  }

  /** SIGKILL, and waits until the data folder is free. */
  async kill() {
    process.kill(this.pid, 'SIGKILL')
    await this.exited
  }

  async task(path: string, params: Partial<Params<'tasks.create'>> = {}) {
    const { project } = await this.call('projects.add', { path })
    return (await this.call('tasks.create', { projectId: project.id, title: 'Fix login', ...params })).task
  }

  /** A task as its last event showed it. */
  latest({ id }: { id: string }): Task | undefined {
    return this.events
      .flatMap((event) => (event.type === 'task.updated' && event.taskId === id ? event.task : []))
      .at(-1)
  }

  async session(params: Params<'sessions.create'>): Promise<string> {
    return (
      await this.call('sessions.create', { ...(!params.taskId && { cwd: this.world.home }), ...params })
    ).session.id
  }

  /** Runs a bash script as a custom agent. */
  run(script: string, params: Partial<Params<'sessions.create'>> = {}): Promise<string> {
    return this.session({ provider: 'custom', command: ['bash', '-c', script], ...params })
  }

  async shell(params: Partial<Params<'sessions.create'>> = {}): Promise<string> {
    const id = await this.session({ provider: 'shell', ...params })
    await this.sees(id, /\$$/)
    return id
  }

  history(id: string): Session[] {
    return this.events.flatMap((event) =>
      event.type === 'session.updated' && event.sessionId === id ? event.session : [],
    )
  }

  /** Its states in order, without repeats. */
  states(id: string): string[] {
    return this.history(id)
      .map(({ state }) => state)
      .filter((state, index, all) => state !== all[index - 1])
  }

  /** Waits until the session has these fields. */
  async reaches(id: string, wanted: Partial<Record<keyof Session, unknown>>): Promise<Session> {
    const fits = (session: any) =>
      Object.entries(wanted).every(([key, value]) =>
        value instanceof RegExp ? value.test(session[key] ?? '') : session[key] === value,
      )
    const trail = () =>
      this.history(id).map(({ state, evidence, outcome, detail }) =>
        [state, evidence, outcome, detail].join(' '),
      )
    return until(
      () => this.history(id).slice(-1).find(fits),
      async () =>
        `${JSON.stringify(wanted)}\n${trail().join('\n')}\n${await this.screen(id)}\n${this.stderr}`,
    )
  }

  async screen(id: string, scrollback = 0): Promise<string> {
    return (await this.call('terminal.read', { id, scrollback })).text
  }

  async sees(id: string, wanted: string | RegExp): Promise<string> {
    const has = (text: string) => (typeof wanted === 'string' ? text.includes(wanted) : wanted.test(text))
    return until(
      async () => [await this.screen(id)].find(has),
      async () => `${String(wanted)} on\n${await this.screen(id)}`,
    )
  }

  async type(id: string, text: string): Promise<void> {
    await this.call('terminal.write', { id, data: base64(text) })
  }

  /** Answers the dialog that shows `question`. An agent ignores a key that comes the instant its dialog opens. */
  async answer(id: string, question: string, key = '\r'): Promise<void> {
    await this.reaches(id, { state: 'waiting' })
    await this.sees(id, question)
    const asked = this.history(id).length
    const isAnswered = () =>
      this.history(id)
        .slice(asked)
        .some(({ state }) => state !== 'waiting')
    await until(() => this.type(id, key).then(() => until(isAnswered, undefined, 2000).catch(() => false)))
  }

  /** Pastes a prompt into an agent's input box and submits it. */
  async submit(id: string, text: string): Promise<void> {
    await this.type(id, `\x1b[200~${text}\x1b[201~`)
    await this.sees(id, text)
    await this.type(id, '\r')
  }

  /** Follows a transcript, and gives what has come of it so far. */
  async follow(locator: Locator) {
    const { subscription } = await this.call('transcripts.follow', { locator })
    const events = (): any[] =>
      this.messages.flatMap(({ method, params }) =>
        method === 'transcripts.event' && params.subscription === subscription ? params.event : [],
      )
    const changes = () => events().filter(({ type }) => type !== 'runtime_state')
    const messages = (): any[] =>
      changes().reduce(
        (all, change) => (change.type === 'snapshot' ? change.messages : [...all, ...change.messages]),
        [],
      )
    const states = () => events().flatMap(({ state }) => state ?? [])
    await until(() => changes().length > 0)
    return {
      subscription,
      events,
      changes,
      messages,
      states,
      texts: () => messages().map(({ text }) => text.trim()),
    }
  }

  /** Searches once the index has caught up. */
  async search(query: string) {
    return (
      (await until(() =>
        this.call('transcripts.search', { query }).then((found) => !found.indexing && found),
      )) as Result<'transcripts.search'>
    ).hits
  }

  async items(id: string): Promise<any[]> {
    return (await this.call('chat.history', { id })).items
  }

  /** Waits for a request of this session that can be answered, and returns it. */
  /** Without notices, such as Codex's warnings about the scripted model. */
  async said(id: string): Promise<any[]> {
    return (await this.items(id)).filter(({ kind }) => kind !== 'notice')
  }

  request(id: string) {
    const find = async () =>
      (await this.call('requests.list', {})).requests.find(
        ({ sessionId, options }) => sessionId === id && options.length > 0,
      )
    return until(find, async () => `a request in\n${await this.screen(id)}`, 60_000)
  }

  async decide(id: string, effect: 'allow' | 'deny') {
    const request = await this.request(id)
    const option = request.options.find((candidate) => candidate.effect === effect)?.id ?? ''
    await this.call('requests.answer', { id: request.id, option })
    return request
  }

  /** Sends a prompt and waits for its turn to end. */
  async turn(id: string, text: string): Promise<Session> {
    await this.call('sessions.prompt', { id, text })
    return this.reaches(id, { state: 'idle', queue: undefined })
  }

  /** The notifications of one terminal, as `{kind, ...params}`. */
  stream(id: string): any[] {
    return this.messages
      .filter(({ method, params }) => method?.startsWith('terminal.') && params.id === id)
      .map(({ method, params }) => ({ kind: method.slice('terminal.'.length), ...params }))
  }
}
