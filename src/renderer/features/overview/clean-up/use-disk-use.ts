import { useEffect, useState } from 'react'
import type { Task } from '@shared/model'
import { isUnstarted } from '@/engine/checkout'
import { engineOf } from '@/engine/connection'
import type { Held } from '@/engine/store'

/** A task is measured again once it has been archived or restored. */
const keyOf = ({ id, archived }: Task): string => `${id} ${archived}`

/** Measures tasks one at a time, for as long as the view is open. `null` is one that could not be measured. */
export function useDiskUse(tasks: Held<Task>[]): (task: Task) => number | null | undefined {
  const [sizes, setSizes] = useState<Record<string, number | null>>({})
  const next = tasks.find((task) => !task.operation && !isUnstarted(task) && !(keyOf(task) in sizes))
  const { id, host } = next ?? {}
  const key = next && keyOf(next)

  useEffect(() => {
    if (!id || !host || !key) return
    void engineOf({ host })
      .call('tasks.diskUse', { id })
      .catch(() => undefined)
      .then((result) => setSizes((before) => ({ ...before, [key]: result?.bytes ?? null })))
  }, [id, host, key])

  return (task) => (isUnstarted(task) ? 0 : sizes[keyOf(task)])
}
