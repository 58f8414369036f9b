import type { Need, Stage } from '@shared/stage'
import { plural } from '@shared/text'
import { linkTo } from './entries'
import type { Backlog, Entry } from './entries'
import { UnattendedWork } from './unattended'
import type { Announcement } from './unattended'

const MOST_NAMED = 5
const VERBS: Record<Stage, string> = {
  'needs-you': 'needs you',
  review: 'is ready for review',
  idle: 'finished',
  landed: 'has landed',
  working: 'is working',
  backlog: 'is in the backlog',
}
/** No agent's pane shows these, so having one in view does not mean that they were seen. */
const BESIDE_THE_AGENT = new Set<Need | undefined>([
  'failed-start',
  'failed-setup',
  'failed-check',
  'failed-landing',
  'failed-pull',
  'over-budget',
])

/** A further request leaves the stage as it is, and is news all the same. */
const needKey = ({ need, agent }: Entry): string => `${need} ${need === 'request' && agent?.since}`

function hasNews(before: Entry, now: Entry): boolean {
  if (now.stage === 'backlog') return false
  if (now.unread && !before.unread) return true
  return now.stage === 'needs-you' ? needKey(now) !== needKey(before) : before.stage === 'working'
}

/** What the user has seen, or has stopped themselves, is no news. */
function isWorthTelling({ stage, need, unread, agent }: Entry): boolean {
  if (stage === 'needs-you') return need !== 'paused' && (unread || BESIDE_THE_AGENT.has(need))
  return unread && (stage === 'landed' || agent?.outcome !== 'interrupted')
}

const headlineOf = ({ title, agent, stage }: Entry): string => `${title ?? agent?.name} ${VERBS[stage]}`
const headlinesOf = (entries: Entry[]): string[] => entries.slice(0, MOST_NAMED).map(headlineOf)

function announcementOf(entries: Entry[]): Announcement | undefined {
  const [first] = entries
  if (!first) return undefined
  const link = linkTo(first)
  if (entries.length > 1)
    return {
      link,
      title: `News from ${plural(entries.length, 'task')}`,
      body: headlinesOf(entries).join('\n'),
    }
  const hasReplied = first.stage === 'review' || first.stage === 'idle'
  return { link, title: headlineOf(first), body: (hasReplied && first.lastReply) || first.reason }
}

/** Gathers changes of stage, so that each is announced once. */
export class Announcements {
  private readonly seen = new Map<string, Entry>()
  private readonly pending = new Set<string>()
  /** By host. */
  private readonly unattended = new Map<string | undefined, UnattendedWork>()

  /** Returns whether there may be something to announce. How an entry is first found is no news. */
  note(entry: Entry): boolean {
    const before = this.seen.get(entry.id)
    this.seen.set(entry.id, entry)
    if (entry.stage === 'working') this.pending.delete(entry.id)
    else if (before && hasNews(before, entry)) this.pending.add(entry.id)
    return this.workOn(entry.host).note(entry) || this.pending.size > 0
  }

  /** Answers as `note` does. */
  noteBacklog(backlog: Omit<Backlog, 'entries'>): boolean {
    const work = this.workOn(backlog.host)
    work.meet(backlog)
    return work.isOpen || backlog.pause?.by === 'failures' || backlog.pause?.by === 'budget'
  }

  /** Answers as `note` does: it may have been the last that was to start. */
  forget(id: string): boolean {
    const { isOpen } = this.workOn(this.seen.get(id)?.host)
    this.seen.delete(id)
    this.pending.delete(id)
    return isOpen
  }

  /** One announcement for all that has gathered, led by whoever needs the user, or one for each backlog that has stopped. */
  take(backlogs: Backlog[]): Announcement[] {
    const endings = backlogs.flatMap((backlog) => this.workOn(backlog.host).take(backlog) ?? [])
    const lone = endings.flatMap((ending) =>
      'lone' in ending && ending.lone.stage !== 'needs-you' ? ending.lone : [],
    )
    const entries = [
      ...[...this.pending]
        .flatMap((id) => this.seen.get(id) ?? [])
        .filter((entry) => (entry.stage === 'needs-you' || !entry.isUnattended) && isWorthTelling(entry)),
      // A landing comes a while after the turn that the user may have watched.
      ...lone.filter((entry) => entry.stage === 'landed' || isWorthTelling(entry)),
    ].sort((a, b) => Number(b.stage === 'needs-you') - Number(a.stage === 'needs-you'))
    this.pending.clear()

    const [summary, ...more] = endings.flatMap((ending) => ('summary' in ending ? ending.summary : []))
    if (summary) return [{ ...summary, body: [summary.body, ...headlinesOf(entries)].join('\n') }, ...more]
    const announcement = announcementOf(entries)
    return announcement ? [announcement] : []
  }

  private workOn(host: string | undefined): UnattendedWork {
    const work = this.unattended.get(host) ?? new UnattendedWork()
    this.unattended.set(host, work)
    return work
  }
}
