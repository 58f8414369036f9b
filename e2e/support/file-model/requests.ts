import fc from 'fast-check'
import { scopeSchema, strategySchema } from '@shared/review'
import type { Scope } from '@shared/review'
import { tasksOn } from './bases'
import { editFile } from './edits'
import { archive, create, deleteTask, keep, removeAndAddProject, restore } from './endings'
import type { Consent } from './endings'
import { land } from './landing'
import type { Operation } from './operation'
import { fetchMain, pushMain, updateMain } from './origin'
import { commit, discard, markSeen, openReview } from './reviewing'
import { checkpoint, rewind, undo } from './rewinding'
import type { Run } from './run'
import type { TaskName } from './state'
import { changeBase, update } from './updating'

export const weighted = <Value>(...choices: [number, fc.Arbitrary<Value>][]) =>
  fc.oneof(...choices.map(([weight, arbitrary]) => ({ weight, arbitrary })))
export const sometimes = <Value>(oneIn: number, arbitrary: fc.Arbitrary<Value>) =>
  weighted<Value | undefined>([oneIn - 1, fc.constant(undefined)], [1, arbitrary])

/** Uneven, so that one task builds up a long history while the others move main under it. */
export const taskName = fc.constantFrom<TaskName>('A', 'A', 'A', 'B', 'B', 'C')
const consent = fc.constantFrom<Consent>('unconfirmed', 'confirmed', 'confirmed', 'stale')
const scope = fc.constantFrom(...scopeSchema.options)
/** How far from the latest. */
const back = fc.constantFrom(0, 0, 0, 1, 1, 2, 3, 5)

const of = <const Kind extends string, Fields extends object>(
  kind: Kind,
  fields: { [Name in keyof Fields]: fc.Arbitrary<Fields[Name]> },
) =>
  fc.record(
    { kind: fc.constant(kind), task: taskName, ...fields },
    { noNullPrototype: true },
  ) as fc.Arbitrary<{ kind: Kind; task: TaskName } & Fields>

const kinds = {
  checkpoint: of('checkpoint', {}),
  look: of('look', { scope }),
  discard: of('discard', {
    scope,
    file: fc.nat(5),
    hunk: sometimes(2, fc.nat(3)),
    isStale: sometimes(10, fc.constant(true)),
  }),
  undo: of('undo', { back }),
  rewind: of('rewind', { back }),
  commit: of('commit', {}),
  land: of('land', {
    strategy: fc.constantFrom(...strategySchema.options),
    isHasty: sometimes(3, fc.constant(true)),
    push: sometimes(3, fc.constant(true)),
  }),
  update: of('update', {}),
  fetch: of('fetch', {}),
  'update main': of('update main', {}),
  'push main': of('push main', {}),
  archive: of('archive', { consent }),
  restore: of('restore', {}),
  delete: of('delete', { consent }),
  keep: of('keep', { consent }),
  project: of('project', {}),
}

export type Request = (typeof kinds)[keyof typeof kinds] extends fc.Arbitrary<infer Value> ? Value : never

const WEIGHTS = {
  checkpoint: 2,
  look: 2,
  discard: 7,
  undo: 3,
  rewind: 7,
  commit: 2,
  land: 9,
  update: 6,
  fetch: 1,
  'update main': 2,
  'push main': 2,
  archive: 2,
  restore: 1,
  delete: 3,
  keep: 1,
  project: 1,
}

export const request = weighted<Request>(
  ...Object.entries(kinds).map(([kind, arbitrary]): [number, fc.Arbitrary<Request>] => [
    WEIGHTS[kind as keyof typeof kinds],
    arbitrary,
  ]),
)

/** Restores or replaces a task that is gone, so that a command on it is not wasted. */
export async function revive(run: Run, task: TaskName, under?: TaskName): Promise<void> {
  if (run.state[task].status === 'archived') await run.perform([restore(run, task)])
  if (run.state[task].status !== 'deleted') return
  await run.perform([
    create(run, task, under ?? (task === 'A' || run.trail.length % 2 ? 'main' : 'own branch')),
  ])
  await run.perform([checkpoint(run, task)])
}

/** Before a task's branch goes, or it leaves that. The model knows no base but main and the branch of a task. */
export async function unstackFrom(run: Run, under: TaskName): Promise<void> {
  for (const task of tasksOn(run.state, under)) {
    await revive(run, task)
    if (run.state[task].on === under) await run.perform([changeBase(run, task, 'main')])
  }
}

export const isPushed = (run: Run, { task, push }: Request & { kind: 'land' }) =>
  Boolean(push) && run.state[task].on === 'main'

const fromEnd = <Value>(all: Value[], distance: number) => all.at(-1 - (distance % all.length))

/** Does what a user does first, such as opening the review. Gives nothing if there is nothing to act on. */
export async function prepare(run: Run, wish: Request): Promise<Operation | undefined> {
  const { task } = wish
  const { moments, undos, hasGuestCommits } = run.histories[task]
  const review = (wanted: Scope) => openReview(run, task, hasGuestCommits ? 'task' : wanted)
  switch (wish.kind) {
    case 'checkpoint':
      return checkpoint(run, task)
    case 'look':
      return markSeen(run, task, await review(wish.scope))
    case 'discard': {
      const shown = await review(wish.scope)
      const path = fromEnd(shown.paths, wish.file)
      if (path && path !== '.gitignore' && wish.isStale) await editFile(run, task, 'write', path)
      return path ? discard(run, task, shown, path, wish.hunk) : undefined
    }
    case 'undo': {
      const step = fromEnd(undos, wish.back)
      return step && undo(run, task, step)
    }
    case 'rewind': {
      const moment = fromEnd(moments, wish.back)
      return moment && !hasGuestCommits ? rewind(run, task, moment) : undefined
    }
    case 'commit':
      return commit(run, task)
    case 'land':
      return land(run, task, wish.strategy, isPushed(run, wish))
    case 'update':
      return update(run, task)
    case 'fetch':
      return fetchMain(run)
    case 'update main':
      return updateMain(run)
    case 'push main':
      return pushMain(run)
    case 'archive':
      return archive(run, task, wish.consent)
    case 'restore':
      return run.state[task].status === 'archived' ? restore(run, task) : undefined
    case 'delete':
      return deleteTask(run, task, wish.consent)
    case 'keep':
      return run.rig.tasks[task].raceId ? keep(run, task, wish.consent) : undefined
    case 'project':
      return removeAndAddProject(run)
  }
}
