import { useState } from 'react'
import type { Task } from '@shared/model'
import type { Scope } from '@shared/review'
import { useEngine } from '@/engine/store'
import type { Held } from '@/engine/store'
import type { Loaded } from '@/ui/use-loaded'
import { useReview } from './store'
import type { Changes } from './store'
import { useChanges } from './use-changes'

export interface Taken extends Loaded<Changes> {
  /** The files as the user has been shown them, for the action's `to`. */
  to?: string
  hasChanged: boolean
  /** The paths that have, where that is known. */
  changed: string[]
  acceptChanges: () => void
  /** The user has changed this file from the dialog, so that needs no agreeing to. */
  include: (path: string) => void
}

function pathsThatDiffer(before: Changes['files'], after: Changes['files']): string[] {
  const onlyIn = (files: Changes['files'], others: Changes['files']): string[] => {
    const versions = new Map(others.map(({ path, version }) => [path, version]))
    return files.flatMap(({ path, version }) => (versions.get(path) === version ? [] : path))
  }
  return [...new Set([...onlyIn(after, before), ...onlyIn(before, after)])]
}

/** What a dialog's action takes: the files that the review showed when it opened, or else those that it first lists. */
export function useTaken(task: Held<Task>, scope: Scope): Taken {
  // A dialog is given its task once, when it opens.
  const loaded = useChanges(useEngine(({ tasks }) => tasks[task.id]) ?? task, { scope })
  const [agreed, setAgreed] = useState<{ to: string; files?: Changes['files'] } | undefined>(() =>
    [useReview.getState().shown].find((shown) => shown?.taskId === task.id),
  )
  const { value: now } = loaded
  if (now && (!agreed || (agreed.to === now.to && !agreed.files))) setAgreed(now)
  const [included, setIncluded] = useState<string[]>([])
  const changed = now && agreed?.files ? pathsThatDiffer(agreed.files, now.files) : []
  if (changed.length > 0 && changed.every((path) => included.includes(path))) {
    setAgreed(now)
    setIncluded(included.filter((path) => !changed.includes(path)))
  }
  return {
    ...loaded,
    to: agreed?.to,
    hasChanged: Boolean(now && agreed && now.to !== agreed.to),
    changed,
    acceptChanges() {
      setAgreed(now)
      setIncluded([])
    },
    include: (path) => setIncluded((paths) => [...paths, path]),
  }
}
