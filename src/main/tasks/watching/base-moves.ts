// When a base gains commits that a task does not have, in files that it has not touched, the task is further behind
// and all else holds. That is found out once for all such tasks. Any doubt leads to a full measuring.
import type { Task } from '@shared/model'
import { changedPlaces, touchedPaths } from '../../git/changed-paths'
import type { Git } from '../../git/git'
import { touching } from '../../git/raw-path'
import { isMidMerge } from '../../git/worktree'
import type { Store } from '../../store/store'
import type { Footing } from '../fork-point'
import { readBase } from '../upstream/base'
import type { Base } from '../upstream/base'
import { readStep } from './base-step'
import type { Step } from './base-step'

/** A task whose work lies apart from all that its base has changed since it left. */
export interface Standing {
  base: Base
  head: string
  /** Those of its files and of its commits. */
  paths: string[]
  facts: string
}

/** What a measuring takes from the task's row. */
const factsOf = ({ base, branch, onTaskId, followsOnce, takenIn, landing, checked, pull }: Task): string =>
  JSON.stringify([
    base,
    branch,
    onTaskId,
    followsOnce,
    takenIn,
    landing?.state,
    landing?.at,
    checked?.tree,
    pull?.state,
    pull?.head,
  ])

/** `before` is the row that was measured, and `task` what became of it. */
export async function standingOf(
  git: Git,
  root: string,
  {
    before,
    task,
    footing,
    paths,
    head,
  }: { before: Task; task: Task; footing: Footing; paths: string[]; head: string },
): Promise<Standing | undefined> {
  const { base, fork, isAstray } = footing
  const isPlain =
    base.diverged.length === 0 &&
    base.newest.ref.startsWith('refs/') &&
    (!isAstray || task.takenIn?.some(({ commit }) => commit === fork)) &&
    !task.onTaskId &&
    !task.followsOnce &&
    task.landing?.failure !== 'conflict' &&
    !isMidMerge(root)
  if (!isPlain) return undefined
  const own = head === fork ? paths : [...paths, ...(await touchedPaths(git, root, fork, head))]
  const { commit } = base.newest
  const meets =
    own.length > 0 && commit !== fork && (await changedPlaces(git, root, fork, commit)).some(touching(own))
  return meets ? undefined : { base, head, paths: own, facts: factsOf(before) }
}

function isUntouched(task: Task, { base, head, paths, facts }: Standing, now: Base, step: Step): boolean {
  const isHolderSame = !task.landedIn || (now.tips.length === 2 && base.local?.commit === now.local?.commit)
  return (
    facts === factsOf(task) &&
    isHolderSame &&
    !step.holders.has(head) &&
    !task.takenIn?.some(({ landedAs = '' }) => step.commits.has(landedAs)) &&
    !paths.some(step.touches)
  )
}

/** For one round of tasks. It brings a task's row up to its base and gives its new standing, or nothing if it cannot. */
export function catchUp(
  git: Git,
  store: Store,
): (id: string, standing: Standing) => Promise<Standing | undefined> {
  const bases = new Map<string, Promise<Base | undefined>>()
  const steps = new Map<string, Promise<Step | undefined>>()
  const inUse = new Set(store.tasks.all().map(({ projectId, base }) => `${projectId} ${base}`))
  const once = <Value>(known: Map<string, Value>, key: string, read: () => Value): Value =>
    known.get(key) ?? (known.set(key, read()).get(key) as Value)

  return async (id, standing) => {
    const { projectId, base: name, branch } = store.tasks.get(id)
    // The tasks that stand on it are looked at whenever it is measured.
    if (inUse.has(`${projectId} ${branch}`)) return undefined
    const { path } = store.projects.get(projectId)
    const key = `${projectId} ${name}`
    const base = await once(bases, key, () => readBase(git, path, { base: name }))
    const from = `${key} ${JSON.stringify(standing.base.tips)}`
    const step = base && (await once(steps, from, () => readStep(git, path, standing.base, base)))
    const task = store.tasks.get(id)
    if (!step || !isUntouched(task, standing, base, step)) return undefined
    const { behind = 0, revision = 0 } = task
    if (step.count > 0) store.tasks.observe(id, { behind: behind + step.count, revision: revision + 1 })
    return { ...standing, base }
  }
}
