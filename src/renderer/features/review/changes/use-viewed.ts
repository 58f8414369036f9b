import { useCallback } from 'react'
import type { Task } from '@shared/model'
import type { ChangedFile } from '@shared/review'
import { engineOf } from '@/engine/connection'
import type { Held } from '@/engine/store'
import { useReview } from './store'

export interface Viewed {
  has: (file: ChangedFile) => boolean
  /** Marks the version that was shown, or without one takes the mark away. */
  set: (path: string, version: string | undefined) => Promise<void>
}

export function useViewed(task: Held<Task>): Viewed {
  const marks = useReview((state) => state.marks)
  const taskId = task.id
  return {
    has: useCallback(
      ({ path, version, viewed }) => {
        const mark = marks[`${taskId} ${path}`]
        return mark === undefined ? viewed : mark === version
      },
      [marks, taskId],
    ),
    async set(path, version) {
      await engineOf(task).call('review.markViewed', { taskId, path, version })
      useReview.setState((state) => ({ marks: { ...state.marks, [`${taskId} ${path}`]: version ?? '' } }))
    },
  }
}
