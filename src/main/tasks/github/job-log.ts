import { stripVTControlCharacters } from 'node:util'
import { messageOf } from '@shared/errors'
import { withoutKeys } from '../../sessions/prompt-text'
import { LONGEST_TEXT } from './foreign-text'
import { slugOf } from './gh'
import type { Gh, Place } from './gh'

const COLOURS_FLAG = '--allow-escape-sequences'

/** A job's log up to its last error. The clean-up that follows would crowd out the cause. */
export function failureIn(log: string): string {
  const error = log.lastIndexOf('##[error]')
  const end = error < 0 ? -1 : log.indexOf('\n', error)
  const tail = (end < 0 ? log : log.slice(0, end)).slice(-LONGEST_TEXT * 8)
  const plain = stripVTControlCharacters(tail).replace(/^\uFEFF?\d{4}-[\d-]+T[\d:.]+Z /gm, '')
  return withoutKeys(plain.slice(-LONGEST_TEXT)).trim()
}

/** `gh run view` has nothing until the whole run has ended, but the API has a job's log as soon as that job has. */
export async function jobLog(gh: Gh, place: Place, job: string): Promise<string> {
  const path = `repos/${slugOf(place)}/actions/jobs/${job}/logs`
  // A recent gh prints a coloured log only with this flag, and an older one does not know it.
  const log = await gh.api(place, [path, COLOURS_FLAG]).catch((error: unknown) => {
    if (messageOf(error).includes('unknown flag')) return gh.api(place, [path])
    throw error
  })
  return failureIn(log)
}
