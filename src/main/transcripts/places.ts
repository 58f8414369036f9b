// Which project and task a conversation's folder belongs to, also once that folder has gone.
import { dirname } from 'node:path'
import { isFolder } from '../store/files'
import { repositoryOf } from './describe'

export interface Place {
  project: string
  /** Set for a folder that is, or was, one task's alone. */
  task?: { id: string; title: string }
}

export interface Places {
  /** By folder. */
  places: Record<string, Place>
}

/** The place of a folder, or of the nearest one around it. */
export function placeAround({ places }: Places, folder: string): Place | undefined {
  let at = folder
  while (!Object.hasOwn(places, at) && at !== dirname(at)) at = dirname(at)
  return Object.hasOwn(places, at) ? places[at] : undefined
}

export function projectFinder(known: Places): (cwd: string) => string {
  const found = new Map<string, string>()
  function find(cwd: string): string {
    // A folder that is still there can be a repository of its own, inside a project.
    const place = isFolder(cwd) ? known.places[cwd] : placeAround(known, cwd)
    const folder = place?.project ?? cwd
    return (folder && repositoryOf(folder)) || folder
  }
  return (cwd) => {
    if (!found.has(cwd)) found.set(cwd, find(cwd))
    return found.get(cwd) ?? cwd
  }
}
