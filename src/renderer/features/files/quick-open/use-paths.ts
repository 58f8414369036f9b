import type { Task } from '@shared/model'
import { engineOf } from '@/engine/connection'
import type { Held } from '@/engine/store'
import type { Loaded } from '@/ui/use-loaded'
import { useLoaded } from '@/ui/use-loaded'
import { indexPaths } from './match'
import type { PathIndex } from './match'

interface Listing {
  taskId: string
  version: string
  isCut: boolean
  index: PathIndex
}

/** Only one is kept, as it can be large. Tasks of one project often share it. */
let latest: Listing | undefined

async function list(task: Held<Task>): Promise<Listing> {
  const before = latest
  const { paths, version, isCut } = await engineOf(task).call('files.list', {
    taskId: task.id,
    known: before?.version,
  })
  const index = before && !paths ? before.index : indexPaths(paths ?? [])
  return (latest = { taskId: task.id, version, isCut, index })
}

/** A task's files: at once as they were last listed, and then as they are. */
export function usePaths(task: Held<Task>): Loaded<Listing> {
  const loaded = useLoaded(task.id, () => list(task))
  return loaded.value || loaded.error || latest?.taskId !== task.id ? loaded : { value: latest }
}
