import { useMemo } from 'react'
import { create } from 'zustand'
import type { EngineClient } from '@shared/client'
import type { Schedule } from '@shared/schedule-contract'
import { useEngine } from './store'
import type { Held } from './store'

/** By host. One whose engine is too old to have any is absent. */
export const useScheduleLists = create<Record<string, Schedule[] | undefined>>(() => ({}))

export function followSchedules(host: string, client: EngineClient): void {
  let asking: Promise<void> | undefined
  let isStale = false
  /** A burst of changes costs two lists at most. */
  function look(): void {
    isStale = asking !== undefined
    asking ??= client
      .call('schedules.list', {})
      .then(({ schedules }) => useScheduleLists.setState({ [host]: schedules }))
      // The next link asks again.
      .catch(() => undefined)
      .finally(() => {
        asking = undefined
        if (isStale) look()
      })
  }
  const known = new Set(Object.keys(useEngine.getState().projects))
  client.on('event', (event) => {
    // A project that is added again brings its schedules back.
    const isNewProject = event.type === 'project.updated' && !known.has(event.projectId)
    if (isNewProject) known.add(event.projectId)
    if (event.type === 'project.removed') known.delete(event.projectId)
    if (isNewProject || event.type === 'schedules.updated' || event.type === 'reload') look()
  })
  look()
}

/** Those of all hosts. */
export function useSchedules(): Held<Schedule>[] {
  const lists = useScheduleLists()
  const projects = useEngine((state) => state.projects)
  return useMemo(
    () =>
      Object.entries(lists).flatMap(([host, schedules = []]) =>
        schedules.flatMap((schedule) => {
          const project = projects[schedule.task.projectId]
          return project ? { ...schedule, host, isStale: project.isStale } : []
        }),
      ),
    [lists, projects],
  )
}
