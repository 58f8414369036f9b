import type { Task } from '@shared/model'
import type { Held } from '@/engine/store'
import { isBrowser } from '@/ui/desktop'
import type { Resolver } from '../feature'
import { focusedTask } from '../store'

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
