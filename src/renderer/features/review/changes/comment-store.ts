import { create } from 'zustand'
import type { Spot } from '@shared/findings'
import type { Task } from '@shared/model'
import { engineOf } from '@/engine/connection'
import { persist } from '@/engine/persist'
import { useEngine } from '@/engine/store'
import type { Held } from '@/engine/store'
import { findingsOf } from '../findings/store'
import type { Comment, Places } from './comments'
import { findPlaces } from './places'
import type { Changes } from './store'

type Comments = Record<string, Comment[]>

const NONE: Comment[] = []

/** The unsent comments of each task, saved as they are typed. */
export const useComments = create<Comments>(() => ({}))

export const commentsOf = (taskId: string, all = useComments.getState()): Comment[] => all[taskId] ?? NONE

function change(taskId: string, edit: (comments: Comment[]) => Comment[]): void {
  useComments.setState({ [taskId]: edit(commentsOf(taskId)) })
}

export const addComment = (taskId: string, spot: Spot): void =>
  change(taskId, (all) => [...all, { spot, text: '' }])

export const editComment = (taskId: string, id: string, text: string): void =>
  change(taskId, (all) => all.map((one) => (one.spot.id === id ? { ...one, text } : one)))

export const removeComments = (taskId: string, ids: string[]): void =>
  change(taskId, (all) => all.filter(({ spot }) => !ids.includes(spot.id)))

/** Where a task's comments and findings, or those on one file, are in the files of `changes`. */
export function placeComments(task: Held<Task>, changes: Changes, path?: string): Promise<Places> {
  const spots = [...commentsOf(task.id), ...findingsOf(task.id)].flatMap(({ spot }) =>
    spot && (!path || spot.path === path) ? spot : [],
  )
  return findPlaces(spots, changes, {
    patchOf: async (comparison) =>
      (await engineOf(task).call('review.diff', { taskId: task.id, ...comparison, evenIfLarge: true })).patch,
    keepAnchor: (id, anchor, isOfStart) =>
      change(task.id, (all) =>
        all.map((one) => {
          const { spot } = one
          if (spot.id !== id) return one
          return {
            ...one,
            spot:
              isOfStart && spot.start ? { ...spot, start: { ...spot.start, anchor } } : { ...spot, anchor },
          }
        }),
      ),
  })
}

function worthSaving(all: Comments): Comments {
  const { tasks } = useEngine.getState()
  return Object.fromEntries(
    Object.entries(all).filter(([id, comments]) => comments.length > 0 && id in tasks),
  )
}

export const restoreComments = (): Promise<void> => persist('review.comments', useComments, worthSaving)
