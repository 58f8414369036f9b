// What is looked at both when a task is written down and when it is changed.
import type { Dependency } from '@shared/backlog'
import { MusterError } from '@shared/errors'
import type { Store } from '../../store/store'
import type { TaskContext } from '../../tasks/context'
import { readBase } from '../../tasks/upstream/base'
import { dependencyOn } from './dependencies'

const MOST_NAMED_IN_CIRCLE = 12

export function refuseCircle(titles: string[] | undefined): void {
  if (!titles) return
  const named = titles.map((title) => `"${title}"`)
  const shown =
    named.length > MOST_NAMED_IN_CIRCLE
      ? named.toSpliced(MOST_NAMED_IN_CIRCLE - 2, named.length - MOST_NAMED_IN_CIRCLE + 1, '…')
      : named
  throw new MusterError('invalid', `These would wait for each other in a circle: ${shown.join(' after ')}.`)
}

/** One that is `known` may have been deleted since. */
export function dependenciesOf(
  store: Store,
  projectId: string,
  ids: string[],
  known: Dependency[] = [],
): Dependency[] {
  return [...new Set(ids)].map((id) => {
    const [task, before] = [store.tasks.find(id), known.find((one) => one.id === id)]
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

export async function refuseUnknownBase(
  { store, git, fetches }: TaskContext,
  projectId: string,
  base: string,
): Promise<void> {
  const { name, path, isGit, defaultBranch } = store.projects.get(projectId)
  const isKnown = async (): Promise<unknown> => base === defaultBranch || readBase(git, path, { base })
  if (!isGit) throw new MusterError('invalid', `${path} is not a git repository.`)
  if (await isKnown()) return
  await fetches.refresh(projectId, base)
  if (!(await isKnown()))
    throw new MusterError('not_found', `${name} has no branch, tag or commit named "${base}".`)
}
