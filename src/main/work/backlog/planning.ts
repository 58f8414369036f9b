import { randomUUID } from 'node:crypto'
import type { Dependency, Finish } from '@shared/backlog'
import type { Params } from '@shared/contract'
import { MusterError } from '@shared/errors'
import { LIMITS } from '@shared/limits'
import type { Task } from '@shared/model'
import type { TaskContext } from '../../tasks/context'
import type { GitHub } from '../../tasks/github/github'
import { issueIn } from '../../tasks/github/issue-link'
import { asNew, refuseIfTwoPlaces, titleOf } from '../../tasks/lifecycle/creation'
import { readBase } from '../../tasks/upstream/base'
import type { Finishes } from '../finishes'
import type { Agent, Starts } from '../starts'
import type { Backlog } from './backlog'
import { dependencyOn, findCircle, namesOf, unmetOf } from './dependencies'
import { rankAfter, ranksToMove } from './ranks'
import type { BacklogState } from './state'

const FIX_ROUNDS = 2
const MOST_NAMED_IN_CIRCLE = 12
export const STOPPED = 'Stop Everything has paused it.'

type Request = Params<'tasks.start'>
type Edit = Pick<Params<'tasks.update'>, 'when' | 'after' | 'before' | 'prompt' | 'agent' | 'base'>
type Item =
  | Params<'backlog.add'>['tasks'][number]
  | (Pick<Request, 'prompt' | 'title'> & { afterItems?: undefined })

interface Parts {
  starts: Starts
  finishes: Finishes
  backlog: Backlog
  state: BacklogState
  github: GitHub
}

export const endingOf = (
  finish: Finish | undefined,
  fixRounds?: number,
): Pick<Task, 'finish' | 'fixRounds'> => ({
  finish,
  fixRounds: finish === 'land' ? (fixRounds ?? FIX_ROUNDS) : undefined,
})

function refuseCircle(titles: string[] | undefined): void {
  if (!titles) return
  const named = titles.map((title) => `"${title}"`)
  const shown =
    named.length > MOST_NAMED_IN_CIRCLE
      ? named.toSpliced(MOST_NAMED_IN_CIRCLE - 2, named.length - MOST_NAMED_IN_CIRCLE + 1, '…')
      : named
  throw new MusterError('invalid', `These would wait for each other in a circle: ${shown.join(' after ')}.`)
}

/** Writes work down, and changes it for as long as it has not started. */
export class Planning {
  constructor(
    private readonly context: TaskContext,
    private readonly parts: Parts,
  ) {}

  async start(request: Request): Promise<Task> {
    const { starts, finishes } = this.parts
    const { when = 'now', after = [], finish, fixRounds } = request
    if (when !== 'now' || after.length > 0) return (await this.add(request, [request]))[0] as Task
    const { stopMark } = starts
    await finishes.refuseIfImpossible(request, finish)
    if (finish) this.beginReport()
    return (await starts.start(request, { task: endingOf(finish, fixRounds), stopMark })).task
  }

  /** All are looked at first, so that one slip makes none. */
  async add(
    request: Request,
    items: Item[],
    ties: Pick<Task, 'parentId' | 'isProposed'> = {},
  ): Promise<Task[]> {
    const { store } = this.context
    const { starts, finishes, github, backlog } = this.parts
    const { stopMark } = starts
    const { projectId, after = [], finish = 'review' } = request
    refuseIfTwoPlaces(request)
    this.refuseUnorderly(items)
    const first = this.dependenciesOf(projectId, after)
      .map(({ id }) => store.tasks.get(id))
      .find((task) => task.projectId === projectId)
    await finishes.refuseIfImpossible(request, finish)
    const agents = await starts.agentsFor(
      request,
      items.map(({ prompt }) => prompt),
    )
    const pull = request.pull === undefined ? undefined : await github.fetchPull(projectId, request.pull)
    const { inPlace, branch, worktree, ...asked } = pull?.request ?? request
    const { isGit, defaultBranch = null, path } = store.projects.get(projectId)
    if (asked.base) await this.refuseUnknownBase(projectId, asked.base)
    const hasWorktree = isGit && !inPlace
    if (!hasWorktree && (asked.base ?? items.some(({ afterItems }) => afterItems?.length)))
      throw new MusterError(
        'invalid',
        `Tasks that work in ${path} itself have no base and never land, so none can wait for another.`,
      )

    // From here on nothing is awaited, so what has been read stays true.
    const shared = this.dependenciesOf(projectId, after)
    const all = store.tasks.all()
    if (all.filter(({ when }) => when).length + items.length > LIMITS.backlogTasks)
      throw new MusterError('too_large', `The backlog holds ${LIMITS.backlogTasks} tasks at most.`)
    const named = items.map((item) => ({
      id: randomUUID() as string,
      title: titleOf(pull?.request ?? { ...item, branch, worktree }),
    }))
    const rank = rankAfter(all)
    const tasks = items.map(({ prompt, afterItems = [] }, index): Task => {
      const own = [...new Set(afterItems)].flatMap((place) => named[place] ?? [])
      const dependencies = [...shared, ...own.map((one): Dependency => ({ ...one, standing: 'coming' }))]
      return {
        ...(named[index] as (typeof named)[number]),
        ...ties,
        ...asNew(),
        ...endingOf(finish, request.fixRounds),
        projectId,
        path: '',
        branch: null,
        base: hasWorktree ? (asked.base ?? first?.base ?? defaultBranch) : null,
        origin: !hasWorktree ? 'folder' : worktree ? 'worktree' : branch ? 'branch' : 'new',
        warnings: [],
        issue: issueIn(prompt),
        lifecycle: { state: 'backlog' },
        when: request.when === 'held' ? 'held' : 'queued',
        rank: rank + index,
        after: dependencies.map(({ id }) => id),
        dependencies,
      }
    })
    this.beginReport()
    this.storeAll(tasks, (task, index) =>
      starts.enlist(task, {
        where: { inPlace, branch, worktree },
        skipSetup: request.skipSetup,
        agent: agents[index] as Agent,
        images: request.images,
      }),
    )
    if (starts.stopMark !== stopMark) backlog.pauseIfInUse('stop', STOPPED)
    return tasks.map(({ id }) => pull?.attachTo(id) ?? store.tasks.get(id))
  }

  async edit(id: string, edit: Edit): Promise<void> {
    const { store } = this.context
    const { starts } = this.parts
    const { projectId, origin, title } = this.waiting(id)
    if (edit.base && origin === 'folder')
      throw new MusterError('unsupported', `"${title}" works in the project's own folder, and has no base.`)
    if (edit.base) await this.refuseUnknownBase(projectId, edit.base)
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

  private storeAll(tasks: Task[], enlist: (task: Task, index: number) => void): void {
    const { store } = this.context
    try {
      tasks.forEach(enlist)
    } catch (error) {
      // The disk is full, so they may not be removable. Held, they at least start nothing.
      for (const { id } of tasks) if (store.tasks.find(id)) store.tasks.observe(id, { when: 'held' })
      throw error
    }
    for (const { id, when, dependencies = [] } of tasks) {
      const order = dependencies.length > 0 ? `, after ${namesOf(dependencies)}` : ''
      store.timeline.add(id, 'backlog', `${when === 'held' ? 'Held in the backlog' : 'Queued'}${order}.`)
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
    const dependencies = this.dependenciesOf(task.projectId, after, task.dependencies)
    const waitsFor = (id: string): string[] =>
      id === task.id ? after : (tasks.find(id)?.when && tasks.get(id).after) || []
    refuseCircle(findCircle([task.id], waitsFor)?.map((id) => tasks.get(id).title))
    return { after: dependencies.map(({ id }) => id), dependencies }
  }

  /** One that is `known` may have been deleted since. */
  private dependenciesOf(projectId: string, ids: string[], known: Dependency[] = []): Dependency[] {
    return [...new Set(ids)].map((id) => {
      const [task, before] = [this.context.store.tasks.find(id), known.find((one) => one.id === id)]
      if (before) return before
      if (!task) throw new MusterError('not_found', `There is no task with the id "${id}" to wait for.`)
      if (task.origin === 'folder')
        throw new MusterError(
          'invalid',
          `"${task.title}" works in the project's own folder and never lands, so nothing can wait for it.`,
        )
      return dependencyOn(task, { id, title: task.title, standing: 'coming' }, projectId)
    })
  }

  private refuseUnorderly(items: Item[]): void {
    const titleAt = (place: number): string => titleOf(items[place] ?? {})
    for (const [place, { afterItems = [] }] of items.entries()) {
      const unknown = afterItems.find((other) => other >= items.length)
      if (unknown !== undefined)
        throw new MusterError(
          'not_found',
          `"${titleAt(place)}" waits for item ${unknown}, and the list has only 0 to ${items.length - 1}.`,
        )
    }
    refuseCircle(findCircle(items.keys(), (place) => items[place]?.afterItems ?? [])?.map(titleAt))
  }

  private async refuseUnknownBase(projectId: string, base: string): Promise<void> {
    const { store, git, fetches } = this.context
    const { name, path, isGit, defaultBranch } = store.projects.get(projectId)
    const isKnown = async (): Promise<unknown> => base === defaultBranch || readBase(git, path, { base })
    if (!isGit) throw new MusterError('invalid', `${path} is not a git repository.`)
    if (await isKnown()) return
    await fetches.refresh(projectId, base)
    if (!(await isKnown()))
      throw new MusterError('not_found', `${name} has no branch, tag or commit named "${base}".`)
  }

  /** The first report begins with the first unattended work. */
  private beginReport(): void {
    const { state } = this.parts
    if (state.current.readAt === undefined) state.change({ readAt: Date.now() - 1 })
  }
}
