// Agents' conversations outlast the folders that they were held in, and name nothing else.
import { realpathSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { KiB } from '@shared/limits'
import type { Task } from '@shared/model'
import { isFolder } from '../../store/files'
import { expandHome } from '../../store/home'
import type { Records } from '../../store/records'
import type { Store } from '../../store/store'
import type { Place } from '../../transcripts/places'
import { slugOf } from './naming'

const KEPT_BYTES = 256 * KiB
const formerSchema = z.object({
  path: z.string(),
  project: z.string(),
  projectId: z.string(),
  taskId: z.string(),
  title: z.string(),
})

const formerFolders = (store: Store): Records<z.infer<typeof formerSchema>> =>
  store.records('former_folders', formerSchema)

/** For a task's folder that is about to go. */
export function rememberFolder(store: Store, { id: taskId, title, projectId }: Task, path: string): void {
  const records = formerFolders(store)
  records.delete(path)
  records.set(path, { path, project: store.projects.get(projectId).path, projectId, taskId, title })
  records.trimTo(KEPT_BYTES)
}

/** Every folder that is known to be, or to have been, a project's or a task's. Later entries win. */
export function knownPlaces(store: Store, worktreeRoot: string): Record<string, Place> {
  const places: Record<string, Place> = {}
  const root = expandHome(worktreeRoot)
  // Its worktrees' usual folder stands for those that are no longer remembered, unless two projects share it.
  const byName = Map.groupBy(store.projects.all(), ({ name }) => slugOf(name, 'project'))
  const realRoot = isFolder(root) ? realpathSync.native(root) : root
  for (const [name, [project, ...others]] of byName)
    if (project && others.length === 0) places[join(realRoot, name)] = { project: project.path }

  for (const { path, project, projectId, taskId: id, title } of formerFolders(store).all())
    places[path] = {
      project: store.projects.find(projectId)?.path ?? project,
      task: { id, title: store.tasks.find(id)?.title ?? `${title} (deleted)` },
    }
  for (const { id, title, path, worktree, projectId } of store.tasks.all().filter(({ when }) => !when)) {
    const project = store.projects.find(projectId)?.path ?? path
    places[path] = { project, task: worktree ? { id, title } : undefined }
    if (worktree) places[worktree] = { project, task: { id, title } }
  }
  return places
}
