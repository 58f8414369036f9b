// Random work, and a record of what Muster has acknowledged of it.
import { hash } from 'node:crypto'
import type { EngineClient } from '@shared/client'
import type { Params } from '@shared/contract'
import type { Session, Task } from '@shared/model'
import { base64 } from '../engine'
import type { World } from '../world'
import { BROKEN, KEYS, agentCommand, workFile } from './programs'
import { Story } from './story'
import type { Happening } from './story'

const MOST_TASKS = 5
/** In every prompt, so that the log can be searched for it. */
export const CANARY = 'walrus'
export const FAILING = '[[error 500]]'

export class Dice {
  private throws = 0
  constructor(private readonly seed: string) {}
  below = (limit: number) => parseInt(hash('sha1', `${this.seed} ${this.throws++}`).slice(0, 8), 16) % limit
  pick = <One>(all: One[]): One | undefined => all[this.below(all.length || 1)]
}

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
  /** The messages of acknowledged landings. */
  readonly landed: string[] = []
  readonly counts = { rounds: 0, actions: 0, acknowledged: 0, starts: 0, continues: 0 }
  /** By task id. One whose start has not been answered yet is under its title. */
  private readonly stories = new Map<string, Story>()
  /** It is sent again with the same `requestId`, as the window would. */
  private unansweredStart: Params<'tasks.start'> | undefined
  private round = Promise.resolve()

  constructor(
    private readonly world: World,
    private readonly dice: Dice,
    private readonly projectId: string,
    private readonly notes: World,
  ) {}

  storyOf({ id, title }: Task): Story {
    const story = this.stories.get(id) ?? this.stories.get(title)
    if (!story) throw new Error(`The task "${title}" was never asked for, or was made twice.`)
    if (!this.stories.has(id)) this.stories.set(id, story).delete(title)
    return story
  }

  /** For what befalls every task. */
  tellAll(happening: Happening): void {
    for (const story of this.stories.values()) story.add(happening)
  }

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
      ...(tasks.length < MOST_TASKS || this.unansweredStart ? [this.start(client, value)] : []),
      ...tasks.map((task, index) =>
        this.actOn(
          client,
          task,
          sessions.find(({ taskId, role }) => taskId === task.id && !role),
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

  private someAgent() {
    return this.dice.below(2)
      ? ({ provider: 'custom', command: agentCommand(this.notes) } as const)
      : ({ provider: 'stub', mode: 'chat' } as const)
  }

  private async start(client: EngineClient, title: string): Promise<void> {
    if (!this.unansweredStart) {
      const agent = this.someAgent()
      const prompt = agent.provider === 'stub' ? title : undefined
      this.stories.set(title, new Story(prompt))
      this.unansweredStart = { projectId: this.projectId, title, prompt, ...agent, requestId: title }
    }
    const { task } = await client.call('tasks.start', this.unansweredStart)
    this.unansweredStart = undefined
    this.counts.starts++
    // A repeat may be answered after the task has been renamed or deleted.
    if (!this.stories.has(task.id)) this.allowed.set(`title ${task.id}`, new Set([task.title]))
    this.storyOf(task)
  }

  private async actOn(
    client: EngineClient,
    task: Task,
    agent: Session | undefined,
    value: string,
  ): Promise<unknown> {
    const { id, path, archived, stage, action } = task
    const story = this.storyOf(task)
    const roll = this.dice.below(100)
    const setArchived = (verb: 'archive' | 'restore') => {
      story.add(verb)
      story.refusedWork = undefined
      return this.change(`archived ${id}`, !archived, () => client.call(`tasks.${verb}`, { id }))
    }
    if (archived) return setArchived('restore')
    if (roll < 4) return setArchived('archive')
    if (roll < 12) {
      story.add('archive')
      for (const kind of ['archived', 'work']) this.allowed.delete(`${kind} ${id}`)
      return this.change(`title ${id}`, undefined, () => client.call('tasks.delete', { id, force: true }))
    }
    if (roll < 17)
      return this.change(`title ${id}`, value, () => client.call('tasks.update', { id, title: value }))
    if (roll < 32 && task.lifecycle.state === 'active') {
      story.add('edit')
      const work = roll % 4 ? value : `${value} ${BROKEN}`
      this.allowed.delete(`work ${id}`)
      await this.change(`work ${id}`, work, () => this.world.write(`${path}/${workFile(id)}`, work))
      return client.call('checkpoints.create', { taskId: id })
    }
    if (roll < 75 && stage === 'review') return this.land(client, task, value)
    if (roll < 70 && (action === 'retry' || action === 'continue'))
      return this.attend(client, task, roll < 60)
    return this.actOnAgent(client, task, agent, value)
  }

  private async land(client: EngineClient, task: Task, message: string): Promise<void> {
    const story = this.storyOf(task)
    story.add('land')
    story.refusedWork = undefined
    const work = this.world.read(`${task.path}/${workFile(task.id)}`)
    const { landed, reason } = await client.call('tasks.land', { id: task.id, message, fixRounds: 0 })
    if (landed) this.landed.push(message)
    else if (work.includes(BROKEN) && /check/i.test(reason ?? '')) story.refusedWork = work
  }

  private async attend(client: EngineClient, task: Task, goesOn: boolean): Promise<void> {
    const story = this.storyOf(task)
    story.add(goesOn ? 'continue' : 'dismiss')
    story.refusedWork = undefined
    if (!goesOn) story.prompts.kept = []
    await client.call(goesOn ? 'tasks.continue' : 'tasks.dismiss', { id: task.id })
    if (goesOn) this.counts.continues++
  }

  private async actOnAgent(client: EngineClient, task: Task, agent: Session | undefined, value: string) {
    const story = this.storyOf(task)
    const roll = this.dice.below(100)
    if (!agent) {
      // Its start is still to bring one.
      if (task.stage === 'working' || task.need === 'failed-start') return undefined
      story.add('resume')
      return client.call('sessions.create', { taskId: task.id, ...this.someAgent() })
    }
    const { id, state, mode } = agent
    if (roll < 4) {
      story.add('remove')
      story.prompts.kept = []
      return client.call('sessions.remove', { id })
    }
    if (state === 'exited' || roll < 10) {
      const verb = state === 'exited' ? 'resume' : 'stop'
      story.add(verb)
      return client.call(`sessions.${verb}`, { id })
    }
    if (mode === 'terminal') {
      story.add('key')
      return client.call('terminal.write', { id, data: base64(this.dice.pick(Object.values(KEYS)) ?? '') })
    }
    const text = roll < 30 ? `${value} ${FAILING}` : value
    story.add('prompt')
    story.prompts.tried.push(text)
    await client.call('sessions.prompt', { id, text })
    return (story.prompts.kept = [...story.prompts.kept, text].slice(-50))
  }
}
