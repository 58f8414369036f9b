import { strict as assert } from 'node:assert'
import { existsSync } from 'node:fs'
import type { Task } from '@shared/model'
import { MiB } from '@shared/limits'
import type { Checkpoint } from '@shared/review'
import { TestEngine } from '../engine'
import { until } from '../until'
import { World } from '../world'
import { LARGE_BYTES, RULES, SLOTS, ruleLine, textFile } from './files'
import { Fuse } from './fuse'
import { Observer } from './observer'
import { DELETED, TASKS } from './state'
import type { Actor, Checkout, State, TaskName } from './state'

const AGENT = 'gemini'
/** It edits nothing, since the model does. Told to stay, it shows as busy until Enter is pressed. */
const AGENT_SCRIPT = String.raw`if [[ $* == *Stay* ]]; then printf '\e]0;✦ Working\a'; read; fi`

function firstFiles(): Record<string, string> {
  const tracked = ['a.txt', 'b.txt', 'src/c.txt'].map((path, file) => [
    path,
    textFile(
      path,
      Array.from({ length: SLOTS }, (_, slot) => `line-${file}${slot}-by-founder`),
    ).bytes,
  ])
  return {
    '.gitattributes': '* text=auto\n',
    '.gitignore': textFile(
      '.gitignore',
      RULES.map((_, slot) => ruleLine(slot, slot < 2)),
    ).bytes,
    ...Object.fromEntries(tracked),
  }
}

/** The real side: a repository, an engine, and three tasks that begin as the entrants of a race. */
export class Rig {
  readonly world: World
  readonly repository: string
  readonly observer: Observer
  readonly fuse: Fuse
  /** As the engine last listed them. */
  readonly tasks = {} as Record<TaskName, Task>
  engine!: TestEngine
  projectId = ''

  constructor(disk: string) {
    this.world = new World(disk)
    this.repository = this.world.repository('api', firstFiles())
    this.observer = new Observer(this.world, this.repository)
    this.fuse = new Fuse(this.world)
    this.world.script(AGENT, AGENT_SCRIPT)
    this.world.settings({ archiveIgnoredMb: (LARGE_BYTES - 1) / MiB })
  }

  async open(): Promise<void> {
    await this.startEngine()
    const entrants = TASKS.map(() => ({ provider: AGENT }))
    const { tasks } = await this.engine.call('races.create', {
      projectId: this.projectId,
      prompt: 'Work',
      entrants,
    })
    Object.assign(this.tasks, Object.fromEntries(TASKS.map((name, index) => [name, tasks[index]])))
    for (const { id } of (await this.engine.call('sessions.list', {})).sessions)
      await this.engine.reaches(id, { state: 'exited' })
  }

  async startEngine(): Promise<void> {
    this.engine = await TestEngine.start(this.world)
    await this.engine.call('tasks.check', {})
    // A landing or a Keep that was cut off goes on by itself.
    await until(async () => (await this.engine.call('workflows.list', {})).workflows.length === 0)
    await this.addProject()
  }

  async addProject(): Promise<void> {
    this.projectId = (await this.engine.call('projects.add', { path: this.repository })).project.id
  }

  /** Lets an agent take a turn, and gives the checkpoint from its start. */
  async takeTurn(name: TaskName): Promise<string> {
    const id = await this.engine.session({ taskId: this.tasks[name].id, provider: AGENT, prompt: 'Stay' })
    const taken = (kind: Checkpoint['kind']) =>
      until(async () =>
        (await this.checkpoints(name)).find((one) => one.sessionId === id && one.kind === kind),
      )
    await this.engine.reaches(id, { state: 'busy' })
    const first = await taken('before-turn')
    await this.engine.type(id, '\r')
    await this.engine.reaches(id, { state: 'exited' })
    await taken('after-turn')
    return first.id
  }

  async checkpoints(name: TaskName) {
    return (await this.engine.call('checkpoints.list', { taskId: this.tasks[name].id })).checkpoints
  }

  rootOf(actor: Actor): string {
    return actor === 'user' ? this.repository : this.tasks[actor].path
  }

  /** How things stand. On the way it checks that the engine's list of tasks agrees with the disk. */
  async observe(main: string): Promise<State> {
    const { tasks } = await this.engine.call('tasks.list', {})
    const checkoutOf = (name: TaskName): Checkout => {
      const task = tasks.find(({ id }) => id === this.tasks[name].id)
      if (task) this.tasks[name] = task
      assert(!task?.operation && !task?.missing, `F5: ${name} is left ${task?.operation ?? 'missing'}`)
      if (task && !task.archived) return this.observer.checkout(task.path, main)
      const { path } = this.tasks[name]
      const isTaken = tasks.some((other) => other.path === path && !other.archived)
      assert(
        isTaken || !existsSync(path),
        `F5: ${name} is archived or deleted, but its folder is still there`,
      )
      return { ...DELETED, status: task ? 'archived' : 'deleted' }
    }
    const [A, B, C] = [checkoutOf('A'), checkoutOf('B'), checkoutOf('C')]
    return { A, B, C, user: this.observer.checkout(this.repository, main), main: this.observer.tree(main) }
  }

  async close(): Promise<void> {
    await this.engine?.stop()
    this.world.destroy()
    this.fuse.remove()
  }
}
