import { randomUUID } from 'node:crypto'
import { opensPull } from '@shared/backlog'
import type { Dependency, Finish } from '@shared/backlog'
import { unlessEmpty } from '@shared/budget-text'
import type { Params } from '@shared/contract'
import { MusterError } from '@shared/errors'
import { LIMITS } from '@shared/limits'
import type { Task } from '@shared/model'
import type { TaskContext } from '../../tasks/context'
import { issueIn } from '../../tasks/github/issue-link'
import { asNew, refuseIfTwoPlaces, titleOf } from '../../tasks/lifecycle/creation'
import { refuseIfImpossible } from '../finishing/possible'
import type { PossibleParts } from '../finishing/possible'
import type { Agent, Starts } from '../starts'
import type { Backlog } from './backlog'
import { findCircle, namesOf } from './dependencies'
import { rankAfter } from './ranks'
import { dependenciesOf, refuseCircle, refuseUnknownBase } from './refusals'
import type { BacklogState } from './state'

const FIX_ROUNDS = 2
export const STOPPED = 'Stop Everything has paused it.'

type Request = Params<'tasks.start'>
type Item =
  | Params<'backlog.add'>['tasks'][number]
  | (Pick<Request, 'prompt' | 'title'> & { afterItems?: undefined })

interface Parts extends PossibleParts {
  starts: Starts
  backlog: Backlog
  state: BacklogState
}

export const endingOf = (
  finish: Finish | undefined,
  fixRounds?: number,
): Pick<Task, 'finish' | 'fixRounds'> => ({
  finish,
  fixRounds: finish === 'land' ? (fixRounds ?? FIX_ROUNDS) : opensPull(finish) ? fixRounds : undefined,
})

/** Writes work down. */
export class Planning {
  constructor(
    private readonly context: TaskContext,
    private readonly parts: Parts,
  ) {}

  async start(request: Request): Promise<Task> {
    const { starts } = this.parts
    const { when = 'now', after = [], finish, fixRounds } = request
    if (when !== 'now' || after.length > 0) return (await this.add(request, [request]))[0] as Task
    const { stopMark } = starts
    await refuseIfImpossible(this.context, this.parts, request, finish)
    if (finish) this.beginReport()
    return (
      await starts.start(request, {
        task: { ...endingOf(finish, fixRounds), budget: unlessEmpty(request.budget) },
        stopMark,
      })
    ).task
  }

  /** All are looked at first, so that one slip makes none. */
  async add(
    request: Request,
    items: Item[],
    ties: Pick<Task, 'parentId' | 'isProposed' | 'scheduled'> = {},
  ): Promise<Task[]> {
    const { store } = this.context
    const { starts, github, backlog } = this.parts
    const { stopMark } = starts
    const { projectId, after = [], finish = 'review' } = request
    refuseIfTwoPlaces(request)
    this.refuseUnorderly(items)
    const first = dependenciesOf(store, projectId, after)
      .map(({ id }) => store.tasks.get(id))
      .find((task) => task.projectId === projectId)
    await refuseIfImpossible(this.context, this.parts, request, finish)
    const agents = await starts.agentsFor(
      request,
      items.map(({ prompt }) => prompt),
    )
    const pull = request.pull === undefined ? undefined : await github.fetchPull(projectId, request.pull)
    const { inPlace, branch, worktree, ...asked } = pull?.request ?? request
    const { isGit, defaultBranch = null, path } = store.projects.get(projectId)
    if (asked.base) await refuseUnknownBase(this.context, projectId, asked.base)
    const hasWorktree = isGit && !inPlace
    if (!hasWorktree && (asked.base ?? items.some(({ afterItems }) => afterItems?.length)))
      throw new MusterError(
        'invalid',
        `Tasks that work in ${path} itself have no base and never land, so none can wait for another.`,
      )

    // From here on nothing is awaited, so what has been read stays true.
    const shared = dependenciesOf(store, projectId, after)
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
        budget: unlessEmpty(request.budget),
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

  /** The first report begins with the first unattended work. */
  private beginReport(): void {
    const { state } = this.parts
    if (state.current.readAt === undefined) state.change({ readAt: Date.now() - 1 })
  }
}
