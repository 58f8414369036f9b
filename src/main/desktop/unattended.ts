import { isDeepStrictEqual } from 'node:util'
import { formatLink } from '@shared/links'
import type { Stage } from '@shared/stage'
import { oneLine } from '@shared/text'
import type { Backlog, Entry } from './entries'

const REASON_LENGTH = 300
const TALLIES: [Stage, (count: number) => string][] = [
  ['landed', () => 'landed'],
  ['needs-you', (count) => (count === 1 ? 'needs you' : 'need you')],
  ['review', () => 'to review'],
  ['idle', () => 'changed nothing'],
  ['backlog', () => 'not started'],
]

export interface Announcement {
  title: string
  body: string
  /** Where a click leads. */
  link: string
}

/** Either one announcement for the whole of it, or a lone task that is announced like any other. */
export type Ending = { summary: Announcement } | { lone: Entry }

const isGoingOn = ({ isUnattended, stage, isDue }: Entry): boolean =>
  Boolean(isDue) || (Boolean(isUnattended) && stage === 'working')

function tally(entries: Entry[]): string {
  return TALLIES.flatMap(([stage, words]) => {
    const count = entries.filter((entry) => entry.stage === stage).length
    return count > 0 ? `${count} ${words(count)}` : []
  }).join(', ')
}

/** Follows one engine's unattended work, to tell of it once: when nothing more will happen without the user. */
export class UnattendedWork {
  /** The tasks that have been at work since it last came to rest. */
  private readonly worked = new Set<string>()
  private known: Pick<Backlog, 'pause'> | undefined

  /** Returns whether it may have come to rest. */
  note({ id, isUnattended, isFinished, stage }: Entry): boolean {
    if (isUnattended && !isFinished && stage === 'working') this.worked.add(id)
    return this.isOpen && stage !== 'working'
  }

  /** How it is first found is no news. */
  meet({ pause }: Pick<Backlog, 'pause'>): void {
    this.known ??= { pause }
  }

  get isOpen(): boolean {
    return this.worked.size > 0
  }

  take({ host, pause, entries }: Backlog): Ending | undefined {
    const hasPausedItself =
      (pause?.by === 'failures' || pause?.by === 'budget') && !isDeepStrictEqual(pause, this.known?.pause)
    this.known = { pause }
    const isAtRest = !entries.some(isGoingOn)
    const worked = entries.filter(({ id, isUnattended }) => isUnattended && this.worked.has(id))
    if (isAtRest) this.worked.clear()

    const left = entries.filter(({ when, stage }) => when === 'queued' && stage === 'backlog')
    const counts = isAtRest ? tally([...worked, ...left]) : ''
    const summary = (what: string, ...lines: string[]): Ending => ({
      summary: {
        title: `The backlog ${host ? `on ${host} ` : ''}${what}`,
        body: lines.filter(Boolean).join('\n'),
        link: formatLink({ kind: 'report', host }),
      },
    })
    if (hasPausedItself) return summary('has paused itself', oneLine(pause.reason, REASON_LENGTH), counts)

    const [first, second] = worked
    const wasStopped = pause?.by === 'stop' || worked.some(({ need }) => need === 'paused')
    // An hourly schedule with nothing to do would otherwise say so every hour.
    const isRoutine = worked.every(({ isScheduled, stage }) => isScheduled && stage === 'idle')
    if (!isAtRest || !first || wasStopped || isRoutine) return undefined
    if (!second && (left.length === 0 || first.stage === 'needs-you')) return { lone: first }
    const isDone = left.length === 0 && worked.every(({ stage }) => stage !== 'needs-you')
    return summary(isDone ? 'is done' : 'has gone as far as it can', counts)
  }
}
