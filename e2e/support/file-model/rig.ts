import { strict as assert } from 'node:assert'
import { existsSync } from 'node:fs'
import type { Task } from '@shared/model'
import { MiB } from '@shared/limits'
import type { Checkpoint } from '@shared/review'
import { TestEngine } from '../engine'
import { until } from '../until'
import { World } from '../world'
import { joined } from './bases'
import type { Commit } from './commit'
import { LARGE_BYTES, RULES, SLOTS, changedPaths, ruleLine, textFile } from './files'
import { Fuse } from './fuse'
import { Observer } from './observer'
import { DELETED, TASKS } from './state'
import type { Actor, Checkout, State, TaskName } from './state'

export type Refs = Record<string, string>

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

/** The real side: a repository with an origin, an engine, and three tasks that begin as the entrants of a race. */
export class Rig {
  readonly world: World
  readonly repository: string
  readonly origin: string
  readonly observer: Observer
  readonly fuse: Fuse
  /** As the engine last listed them. */
  readonly tasks = {} as Record<TaskName, Task>
  engine!: TestEngine
  projectId = ''
  /** Each commit that a task was seen to stand on, by the task's id. It never becomes that task's own work. */
  private readonly footholds = new Map<string, Set<Commit>>()

  constructor(disk: string) {
    this.world = new World(disk)
    this.repository = this.world.repository('api', firstFiles())
    this.origin = this.world.path('origin.git')
    this.world.git(this.world.root, 'init', '--bare', '--template=', '--initial-branch=main', this.origin)
    this.world.git(this.repository, 'remote', 'add', 'origin', this.origin)
    this.world.git(this.repository, 'push', '--set-upstream', 'origin', 'main')
    this.observer = new Observer(this.world, this.repository, this.origin)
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
    for (const { id } of (await this.engine.call('sessions.list', {})).sessions) {
      await this.engine.reaches(id, { state: 'exited' })
      await this.dismiss(id)
    }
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
    await this.dismiss(id)
    return first.id
  }

  async checkpoints(name: TaskName) {
    return (await this.engine.call('checkpoints.list', { taskId: this.tasks[name].id })).checkpoints
  }

  branchOf(on: TaskName | 'main'): string {
    return on === 'main' ? on : (this.tasks[on].branch ?? '')
  }

  /** Waits until the engine lists the task on that branch. */
  async learnBranch(name: TaskName, branch: string): Promise<void> {
    this.tasks[name] = await until(async () => {
      const { tasks } = await this.engine.call('tasks.list', {})
      return tasks.find((task) => task.id === this.tasks[name].id && task.branch === branch)
    })
  }

  rootOf(actor: Actor): string {
    return actor === 'user' ? this.repository : this.tasks[actor].path
  }

  /** The engine stands still meanwhile, since it would move a stacked task in the middle of it. */
  uninterrupted<Value>(work: () => Value): Value {
    process.kill(this.engine.pid, 'SIGSTOP')
    try {
      return work()
    } finally {
      process.kill(this.engine.pid, 'SIGCONT')
    }
  }

  branches(refs: Refs): Pick<State, 'main' | 'origin' | 'fetched'> {
    const at = (ref: string) => this.observer.commit(refs[ref] ?? assert.fail(`${ref} is gone.`))
    const origin = this.observer.readOrigin().main
    return { main: at('refs/heads/main'), origin, fetched: at('refs/remotes/origin/main') }
  }

  checkout(actor: Actor, refs: Refs): Checkout {
    const { main, origin } = this.branches(refs)
    if (actor === 'user') {
      const found = this.observer.checkout(this.repository, false)
      return { ...found, base: found.head.forkFrom(main), on: 'main', follows: false }
    }
    const { id, path, takenIn = [] } = this.tasks[actor]
    const { on, follows } = this.placeOf(actor)
    const found = this.observer.checkout(path, on !== 'main' || follows)
    const { head } = found
    const shared = on === 'main' ? head.forkFrom(main, origin) : head.forkFrom(this.tipOf(on, refs))
    // What the engine adds to them shows as a change of the base, which has to have been predicted.
    const claimed = [...head.history].filter((one) => takenIn.some(({ commit }) => commit === one.id))
    const footholds = new Set([...(this.footholds.get(id) ?? []), ...claimed])
    // A task can stand on two commits of which neither holds the other, such as a squashed one and a merge.
    const ids = new Set(Array.from(head.history, (one) => one.id))
    const outweighsShared = (one: Commit) =>
      takenIn.some(({ commit, landedAs }) => commit === one.id && landedAs && !ids.has(landedAs)) &&
      !shared.holds(one) &&
      changedPaths(one.files, joined(one, shared)?.files ?? {}).length === 0
    const under = [...footholds].filter(
      (one) => head.holds(one) && (one.holds(shared) || outweighsShared(one)),
    )
    const base =
      under.find((one) => !one.holds(shared)) ??
      under.findLast((one) => !under.some((other) => other !== one && other.holds(one))) ??
      shared
    this.footholds.set(id, footholds.add(base))
    return { ...found, base, on, follows }
  }

  /** How things stand. On the way it checks that the engine's list of tasks agrees with the disk. */
  async observe(): Promise<{ found: State; refs: Refs; underRefs: Set<string> }> {
    const { tasks } = await this.engine.call('tasks.list', {})
    const listed = (name: TaskName) => tasks.find(({ id }) => id === this.tasks[name].id)
    for (const name of TASKS) this.tasks[name] = listed(name) ?? this.tasks[name]
    const refs = this.observer.refs()
    const checkoutOf = (name: TaskName): Checkout => {
      const task = listed(name)
      assert(!task?.operation && !task?.missing, `F5: ${name} is left ${task?.operation ?? 'missing'}`)
      if (task && !task.archived) return this.checkout(name, refs)
      const { path } = this.tasks[name]
      const isTaken = tasks.some((other) => other.path === path && !other.archived)
      assert(
        isTaken || !existsSync(path),
        `F5: ${name} is archived or deleted, but its folder is still there`,
      )
      return task
        ? { ...DELETED, ...this.placeOf(name), status: 'archived', head: this.tipOf(name, refs) }
        : DELETED
    }
    const underRefs = this.linesUnderRefs()
    const [A, B, C] = [checkoutOf('A'), checkoutOf('B'), checkoutOf('C')]
    return { found: { A, B, C, user: this.checkout('user', refs), ...this.branches(refs) }, refs, underRefs }
  }

  linesUnderRefs(): Set<string> {
    return new Set([...this.observer.linesUnderRefs(), ...this.observer.readOrigin().lines])
  }

  /** For the report of a failure: the commits, and where the engine last said that each task stands on them. */
  describe(): string {
    const log = ['log', '--graph', '--format=%h%d %s', '--name-only', '--branches', '--remotes']
    const rows = Object.entries(this.tasks).map(
      ([name, { branch, base, fork, heldAt, takenIn }]) =>
        `${name}: ${JSON.stringify({ branch, base, fork, heldAt, takenIn })}`,
    )
    return [this.observer.git(this.repository, log), ...rows].join('\n')
  }

  async close(): Promise<void> {
    await this.engine?.stop()
    this.world.destroy()
    this.fuse.remove()
  }

  /** A task that has an agent hands it the conflict of an update. */
  private async dismiss(sessionId: string): Promise<void> {
    await this.engine.call('sessions.remove', { id: sessionId })
  }

  private tipOf(name: TaskName, refs: Refs): Commit {
    return this.observer.commit(
      refs[`refs/heads/${this.branchOf(name)}`] ?? assert.fail(`${name} has no branch.`),
    )
  }

  private placeOf(name: TaskName): Pick<Checkout, 'on' | 'follows'> {
    const { base, onTaskId, followsOnce = false } = this.tasks[name]
    const on = base === 'main' ? base : TASKS.find((other) => this.tasks[other].id === onTaskId)
    return { on: on ?? assert.fail(`${name} is left on ${base}, and follows no task.`), follows: followsOnce }
  }
}
