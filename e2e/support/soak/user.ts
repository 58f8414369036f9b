// Random work, and a record of what Muster has acknowledged of it.
import { hash } from 'node:crypto'
import type { EngineClient } from '@shared/client'
import type { Session, Task } from '@shared/model'
import { base64 } from '../engine'
import type { World } from '../world'

const MOST_TASKS = 5
/** In every prompt, so that the log can be searched for it. */
export const CANARY = 'walrus'

export class Dice {
  private throws = 0
  constructor(private readonly seed: string) {}
  below = (limit: number) => parseInt(hash('sha1', `${this.seed} ${this.throws++}`).slice(0, 8), 16) % limit
  pick = <One>(all: One[]): One | undefined => all[this.below(all.length || 1)]
}

/** Says each state that it is told to, after noting it in a folder that never fills. Its helper has no parent. */
const agentScript = (truths: string) => `(setsid sleep 7001 &)
  say() { echo $1 > ${truths}/$MUSTER_SESSION_ID; printf '\\033]7501;state=%s\\033\\\\' $1; seq 200; }
  say idle
  while read -rsn1 key; do case $key in w) say working;; b) say blocked;; i) say idle;; esac; done`

export async function listAll(client: EngineClient) {
  const [{ tasks }, { sessions }] = await Promise.all([
    client.call('tasks.list', {}),
    client.call('sessions.list', {}),
  ])
  return { tasks, sessions }
}

export class User {
  /** What each thing may be: its last acknowledged value, or any that was tried since. */
  readonly allowed = new Map<string, Set<unknown>>()
  /** Acknowledged prompts, by session. */
  readonly prompts = new Map<string, string[]>()
  readonly counts = { rounds: 0, actions: 0, acknowledged: 0 }
  private round = Promise.resolve()

  constructor(
    private readonly world: World,
    private readonly dice: Dice,
    private readonly projectId: string,
    private readonly truths: string,
  ) {}

  /** One action for each task, all at once. Any may be refused or cut off. Rounds follow one another. */
  act(client: EngineClient): Promise<void> {
    return (this.round = this.round.then(() => this.actOnAll(client)))
  }

  private async actOnAll(client: EngineClient): Promise<void> {
    const { tasks, sessions } = await listAll(client).catch(() => ({ tasks: undefined, sessions: [] }))
    if (!tasks) return
    const value = `${CANARY} ${this.counts.rounds++}`
    const actions = [
      this.change('draft', value, () => client.call('client.save', { key: 'soak', value })),
      ...(tasks.length < MOST_TASKS ? [this.create(client, value)] : []),
      ...tasks.map((task, index) =>
        this.actOn(
          client,
          task,
          sessions.find(({ taskId }) => taskId === task.id),
          `${value}.${index}`,
        ),
      ),
    ]
    const results = await Promise.allSettled(actions)
    this.counts.actions += results.length
    this.counts.acknowledged += results.filter(({ status }) => status === 'fulfilled').length
  }

  private async change(key: string, value: unknown, call: () => unknown): Promise<void> {
    this.allowed.get(key)?.add(value)
    await call()
    this.allowed.set(key, new Set([value]))
  }

  private async create(client: EngineClient, title: string): Promise<void> {
    const { task } = await client.call('tasks.create', { projectId: this.projectId, title })
    this.allowed.set(`title ${task.id}`, new Set([title]))
  }

  private async actOn(
    client: EngineClient,
    task: Task,
    session: Session | undefined,
    value: string,
  ): Promise<unknown> {
    const { id, path, archived } = task
    const roll = this.dice.below(100)
    const setArchived = (method: 'tasks.archive' | 'tasks.restore') =>
      this.change(`archived ${id}`, !archived, () => client.call(method, { id }))
    if (archived) return setArchived('tasks.restore')
    if (roll < 4) return setArchived('tasks.archive')
    if (roll < 6) {
      for (const kind of ['archived', 'work']) this.allowed.delete(`${kind} ${id}`)
      return this.change(`title ${id}`, undefined, () => client.call('tasks.delete', { id, force: true }))
    }
    if (roll < 16)
      return this.change(`title ${id}`, value, () => client.call('tasks.update', { id, title: value }))
    if (roll < 26) {
      this.allowed.delete(`work ${id}`)
      await this.change(`work ${id}`, value, () => this.world.write(`${path}/work`, value))
      return client.call('checkpoints.create', { taskId: id })
    }
    if (!session)
      return client.call(
        'sessions.create',
        roll % 3
          ? { taskId: id, provider: 'custom', command: ['bash', '-c', agentScript(this.truths)] }
          : { taskId: id, provider: 'zot', mode: 'chat' },
      )
    if (roll < 30) {
      this.prompts.delete(session.id)
      return client.call('sessions.remove', { id: session.id })
    }
    if (session.state === 'exited') return client.call('sessions.resume', { id: session.id })
    if (roll < 34) return client.call('sessions.stop', { id: session.id })
    if (session.mode === 'terminal')
      return client.call('terminal.write', { id: session.id, data: base64('wbi'.charAt(roll % 3)) })
    await client.call('sessions.prompt', { id: session.id, text: value })
    return this.prompts.set(session.id, [...(this.prompts.get(session.id) ?? []), value].slice(-50))
  }
}
