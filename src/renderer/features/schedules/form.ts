import { create } from 'zustand'
import { checkCron, checkTimeZone, localTimeZone, runsAfter } from '@shared/cron'
import { editableWords, wordsFor } from '@shared/cron-words'
import { messageOf } from '@shared/errors'
import { readRecurrence } from '@shared/read-recurrence'
import type { Schedule, ScheduledTask } from '@shared/schedule-contract'
import { persist } from '@/engine/persist'

const SHOWN_RUNS = 5

export interface Form {
  /** Plain words, or a cron expression. */
  when: string
  timeZone: string
  makesUp: boolean
  task: ScheduledTask
}

export const blankForm = (task: ScheduledTask): Form => ({
  when: 'Every weekday at 09:00',
  timeZone: localTimeZone(),
  makesUp: true,
  task,
})

export const formOf = ({ cron, timeZone, makesUp, task }: Schedule): Form => ({
  when: editableWords(cron) ?? cron,
  timeZone,
  makesUp,
  task,
})

export type Reading = { cron: string; words: string; runs: number[] } | { problem: string }

export function readForm({ when, timeZone }: Pick<Form, 'when' | 'timeZone'>, now: number): Reading {
  try {
    const cron = checkCron(readRecurrence(when), checkTimeZone(timeZone), now)
    return { cron, words: wordsFor(cron), runs: runsAfter({ cron, timeZone }, now, SHOWN_RUNS) }
  } catch (error) {
    return { problem: messageOf(error) }
  }
}

/** A new schedule that has not been saved. It outlives its dialog and the window, so a prompt is never lost. */
export const useUnsaved = create<{ form?: Form }>(() => ({}))

export const restoreUnsaved = (): Promise<void> => persist('schedule.draft', useUnsaved)
