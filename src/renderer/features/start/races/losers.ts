import type { Result } from '@shared/contract'
import { messageOf } from '@shared/errors'
import type { Task } from '@shared/model'

type Inspection = Result<'tasks.inspect'>

/** An entrant that is not kept. It has a `confirmation`, or else the `problem` that kept it from being inspected. */
export interface Loser extends Pick<Task, 'id' | 'title'>, Pick<Inspection, 'dropped'> {
  confirmation?: string
  problem?: string
}

export const dropsAnything = ({ dropped }: Loser): boolean => dropped.length > 0

export function inspectLosers(tasks: Task[], inspect: (id: string) => Promise<Inspection>): Promise<Loser[]> {
  return Promise.all(
    tasks.map(({ id, title }) =>
      inspect(id).then(
        ({ dropped, confirmations }) => ({ id, title, dropped, confirmation: confirmations.archive }),
        (error: unknown) => ({ id, title, dropped: [], problem: messageOf(error) }),
      ),
    ),
  )
}

export const confirmationsOf = (losers: Loser[]): Record<string, string> =>
  Object.fromEntries(losers.flatMap(({ id, confirmation }) => (confirmation ? [[id, confirmation]] : [])))
