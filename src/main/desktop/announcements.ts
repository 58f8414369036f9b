import type { Need, Stage } from '@shared/stage'
import { plural } from '@shared/text'
import { linkTo } from './entries'
import type { Entry } from './entries'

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
])

export interface Announcement {
  title: string
  body: string
  /** Where a click leads. */
  link: string
}

/** A further request leaves the stage as it is, and is news all the same. */
const needKey = ({ need, agent }: Entry): string => `${need} ${need === 'request' && agent?.since}`

function hasNews(before: Entry, now: Entry): boolean {
  if (now.unread && !before.unread) return true
  return now.stage === 'needs-you' ? needKey(now) !== needKey(before) : before.stage === 'working'
}

/** What the user has seen, or has stopped themselves, is no news. */
function isWorthTelling({ stage, need, unread, agent }: Entry): boolean {
  if (stage === 'needs-you') return need !== 'paused' && (unread || BESIDE_THE_AGENT.has(need))
  return unread && (stage === 'landed' || agent?.outcome !== 'interrupted')
}

const headlineOf = ({ title, agent, stage }: Entry): string => `${title ?? agent?.name} ${VERBS[stage]}`

/** Gathers changes of stage, so that each is announced once. */
export class Announcements {
  private readonly seen = new Map<string, Entry>()
  private readonly pending = new Set<string>()

  /** Returns whether there may be something to announce. How an entry is first found is no news. */
  note(entry: Entry): boolean {
    const before = this.seen.get(entry.id)
    this.seen.set(entry.id, entry)
    if (entry.stage === 'working') this.pending.delete(entry.id)
    else if (before && hasNews(before, entry)) this.pending.add(entry.id)
    return this.pending.size > 0
  }

  forget(id: string): void {
    this.seen.delete(id)
    this.pending.delete(id)
  }

  /** One announcement for all that has gathered, led by whoever needs the user. */
  take(): Announcement | undefined {
    const entries = [...this.pending]
      .flatMap((id) => this.seen.get(id) ?? [])
      .filter(isWorthTelling)
      .sort((a, b) => Number(b.stage === 'needs-you') - Number(a.stage === 'needs-you'))
    this.pending.clear()
    const [first] = entries
    if (!first) return undefined
    const link = linkTo(first)
    if (entries.length > 1) {
      const body = entries.slice(0, MOST_NAMED).map(headlineOf).join('\n')
      return { link, title: `News from ${plural(entries.length, 'task')}`, body }
    }
    const hasReplied = first.stage === 'review' || first.stage === 'idle'
    return { link, title: headlineOf(first), body: (hasReplied && first.lastReply) || first.reason }
  }
}
