import type { Project, Task } from '@shared/model'
import { isBrowser } from '../desktop'
import { useEngine } from '../engine/store'
import type { Held } from '../engine/store'
import { useDraft } from '../new-task/draft'
import { focusedTask } from '../workspace/store'
import type { Resolver } from './run'

export const always =
  (run: () => unknown): Resolver =>
  () =>
    run

/** For what a browser cannot do. */
export const inApp = (run: () => unknown): Resolver => (isBrowser ? () => undefined : always(run))

/** Applies when `find` gives something. */
export const given =
  <Subject>(find: () => Subject | undefined, run: (subject: Subject) => unknown): Resolver =>
  () => {
    const subject = find()
    return subject === undefined ? undefined : () => run(subject)
  }

export const taskThat = (fits: (task: Held<Task>) => unknown) => (): Held<Task> | undefined =>
  [focusedTask()].find((task) => task && fits(task))

export function focusedProject(): Held<Project> | undefined {
  const { projects } = useEngine.getState()
  return (
    projects[focusedTask()?.projectId ?? useDraft.getState().projectId ?? ''] ?? Object.values(projects)[0]
  )
}
