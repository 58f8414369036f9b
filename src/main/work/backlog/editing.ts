import { unmetOf } from '@shared/agents'
import type { Params } from '@shared/contract'
import { MusterError } from '@shared/errors'
import type { Task } from '@shared/model'
import type { TaskContext } from '../../tasks/context'
import { issueIn } from '../../tasks/github/issue-link'
import { titleOf } from '../../tasks/lifecycle/creation'
import { ownerOfBase } from '../../tasks/upstream/stack'
import type { Starts } from '../starts'
import { findCircle, namesOf } from './dependencies'
import { ranksToMove } from './ranks'
import { dependenciesOf, refuseCircle, refuseUnknownBase } from './refusals'

type Edit = Pick<Params<'tasks.update'>, 'when' | 'after' | 'before' | 'prompt' | 'agent' | 'base'>

/** Changes a task for as long as it has not started. */
export class Editing {
  constructor(
    private readonly context: TaskContext,
    private readonly starts: Starts,
  ) {}

  async edit(id: string, edit: Edit): Promise<void> {
    const { store } = this.context
    const { starts } = this
    const { projectId, origin, title } = this.waiting(id)
    if (edit.base && origin === 'folder')
      throw new MusterError('unsupported', `"${title}" works in the project's own folder, and has no base.`)
    if (edit.base) await refuseUnknownBase(this.context, projectId, edit.base)
    const before = starts.intentOf(id)
    const prompt = edit.prompt ?? before.prompt
    const isNewAgent = edit.agent !== undefined || edit.prompt !== undefined
    const [agent] = isNewAgent
      ? await starts.agentsFor({ projectId, ...(edit.agent ?? before.agent), prompt }, [prompt])
      : []

    const task = this.waiting(id)
    const changes: Partial<Task> = { base: edit.base ?? task.base }
    if (edit.after) Object.assign(changes, this.orderAfter(task, edit.after))
    if (edit.when) changes.when = edit.when === 'held' ? 'held' : 'queued'
    // A title that came from the prompt follows it.
    if (edit.prompt && task.title === titleOf(before)) changes.title = titleOf(edit)
    if (edit.prompt !== undefined) changes.issue = issueIn(edit.prompt)
    const unmet = unmetOf({ ...task, ...changes })
    if (edit.when === 'now' && unmet.length > 0)
      throw new MusterError(
        'conflict',
        `"${title}" waits for ${namesOf(unmet)}. To start it all the same, have it wait for nothing.`,
      )
    const ranks = edit.before === undefined ? new Map<string, number>() : this.ranksFor(id, edit.before)

    starts.revise(id, { ...changes, rank: ranks.get(id) ?? task.rank }, agent)
    for (const [other, rank] of ranks) store.tasks.observe(other, { rank })
    if (changes.when && changes.when !== task.when)
      store.timeline.add(id, 'backlog', changes.when === 'held' ? 'Held.' : 'Released.')
    if (edit.when === 'now') starts.launch(id)
  }

  /** Those that were to start from a task's branch take its base once it has landed, as started ones do. */
  moveOnFrom({ id, projectId, branch, base, title }: Task): void {
    const { store } = this.context
    if (ownerOfBase(store, projectId, branch)?.id !== id) return
    for (const task of store.tasks.of(projectId)) {
      if (!task.when || task.base !== branch) continue
      store.tasks.observe(task.id, { base })
      store.timeline.add(task.id, 'base', `"${title}" has landed, so its base is now ${base}.`)
    }
  }

  private waiting(id: string): Task {
    const task = this.context.store.tasks.get(id)
    if (task.operation) throw new MusterError('busy', `Muster is ${task.operation} "${task.title}".`)
    if (task.archived) throw new MusterError('conflict', `"${task.title}" is archived. Restore it first.`)
    if (!task.when || task.stage === 'working')
      throw new MusterError('conflict', `"${task.title}" has already started.`)
    return task
  }

  private ranksFor(id: string, before: string | null): Map<string, number> {
    if (before === id) return new Map()
    if (before) this.waiting(before)
    return ranksToMove(
      this.context.store.tasks.all().filter(({ when }) => when),
      id,
      before,
    )
  }

  private orderAfter(task: Task, after: string[]): Pick<Task, 'after' | 'dependencies'> {
    const { tasks } = this.context.store
    const dependencies = dependenciesOf(this.context.store, task.projectId, after, task.dependencies)
    const waitsFor = (id: string): string[] =>
      id === task.id ? after : (tasks.find(id)?.when && tasks.get(id).after) || []
    refuseCircle(findCircle([task.id], waitsFor)?.map((id) => tasks.get(id).title))
    return { after: dependencies.map(({ id }) => id), dependencies }
  }
}
