import type { MenuItemConstructorOptions as Item } from 'electron'
import type { Session } from '@shared/model'
import type { AgentRequest } from '@shared/requests'
import type { Stage } from '@shared/stage'
import { oneLine } from '@shared/text'
import { CALL_OFF_QUIT, QUIT_IS_WAITING } from '@shared/windows'
import { labelOf, linkTo } from './entries'
import type { Backlog, Entry } from './entries'
import { asPlainLabel, requestItem } from './tray-requests'
import type { RequestActions } from './tray-requests'

const MOST_LISTED = 12
const MOST_REQUESTS = 8
const REASON_LENGTH = 80
const STAGE_WORDS: Record<Stage, string> = {
  'needs-you': 'Needs you',
  working: 'Working',
  review: 'To review',
  idle: 'Idle',
  landed: 'Landed',
  backlog: 'Backlog',
}

export type Mood = 'quiet' | 'busy' | 'waiting'

export interface TrayState {
  entries: Entry[]
  needingYou: number
  /** Of each engine. */
  backlogs?: Backlog[]
  isQuitWaiting?: boolean
  requests?: AgentRequest[]
  /** The global shortcut, while it is registered. */
  shortcut?: string
}

export interface TrayActions extends RequestActions {
  openLink: (link: string) => void
  quickLaunch: () => void
  open: () => void
  pauseBacklog: () => void
  resumeBacklog: () => void
  stopEverything: () => void
  quit: () => void
  callOffQuit: () => void
}

export const canPause = ({ pause, entries }: Backlog): boolean =>
  !pause && entries.some(({ when }) => when === 'queued')

export function traySummary({ entries, needingYou, backlogs = [], isQuitWaiting }: TrayState): {
  mood: Mood
  text: string
} {
  const working = entries.filter(({ stage }) => stage === 'working').length
  const parts = [
    needingYou && `${needingYou} need${needingYou === 1 ? 's' : ''} you`,
    working && `${working} working`,
  ]
  const waiting = entries.filter(({ stage }) => stage === 'backlog').length
  const paused = backlogs.some(({ pause }) => pause) ? ' (paused)' : ''
  const counts =
    (parts.filter(Boolean).join(', ') || 'No agent is working') +
    (waiting > 0 ? `, ${waiting} in the backlog${paused}` : '')
  return {
    mood: needingYou ? 'waiting' : working ? 'busy' : 'quiet',
    text: isQuitWaiting ? `${counts}. ${QUIT_IS_WAITING}` : counts,
  }
}

/** What is over, has been seen and has nothing running is left out. The backlog is only counted. */
const isCurrent = ({ stage, unread, sessions }: Entry): boolean =>
  stage !== 'backlog' &&
  (unread || (stage !== 'idle' && stage !== 'landed') || sessions.some(({ state }) => state !== 'exited'))

const urgencyOf = ({ stage, unread }: Entry): number =>
  stage === 'needs-you' ? 0 : stage === 'working' ? 2 : unread ? 1 : stage === 'review' ? 3 : 4

/** Those that need the user go longest first, and the rest latest first. */
const byUrgency = (a: Entry, b: Entry): number =>
  urgencyOf(a) - urgencyOf(b) || (a.stage === 'needs-you' ? 1 : -1) * (a.stageSince - b.stageSince)

const entryItem = (entry: Entry, actions: TrayActions): Item => ({
  id: linkTo(entry),
  label: asPlainLabel(`${STAGE_WORDS[entry.stage]}: ${labelOf(entry)}`),
  // The reason for work changes too often for a menu, which closes when it is replaced.
  sublabel: entry.stage === 'needs-you' ? oneLine(entry.reason, REASON_LENGTH) : undefined,
  click: () => actions.openLink(linkTo(entry)),
})

/** One that can be answered only in its pane is reached through its session. */
function requestItems({ entries, requests = [] }: TrayState, actions: TrayActions): Item[] {
  const answerable = requests.filter(({ kind }) => kind !== 'attention')
  if (answerable.length === 0) return []
  const items = answerable.slice(0, MOST_REQUESTS).map((request) => {
    const isAsking = (session: Session): boolean => session.id === request.sessionId
    const asker = entries.find(({ sessions }) => sessions.some(isAsking))
    return requestItem(
      request,
      asker ? labelOf({ ...asker, agent: asker.sessions.find(isAsking) }) : 'An agent',
      actions,
    )
  })
  const unlisted = answerable.length - items.length
  const rest = unlisted > 0 ? [{ label: `${unlisted} More Requests…`, click: () => actions.showInbox() }] : []
  return [...items, ...rest, { type: 'separator' }]
}

export function trayTemplate(shown: TrayState, actions: TrayActions): Item[] {
  const { entries, backlogs = [], shortcut, isQuitWaiting } = shown
  const listed = entries.filter(isCurrent).sort(byUrgency)
  const items = listed.slice(0, MOST_LISTED).map((entry) => entryItem(entry, actions))
  const unlisted = listed.length - items.length
  const separator: Item = { type: 'separator' }

  return [
    // Many Linux panels show no tooltip.
    { label: traySummary(shown).text, enabled: false },
    // One line for all of them, since a menu closes when it is replaced.
    ...(entries.some(({ isBeingRecounted }) => isBeingRecounted)
      ? [{ label: 'Counting changes…', enabled: false }]
      : []),
    ...requestItems(shown, actions),
    ...items,
    ...(unlisted > 0 ? [{ label: `${unlisted} More…`, click: actions.open }] : []),
    separator,
    { label: 'Quick Launch…', accelerator: shortcut, registerAccelerator: false, click: actions.quickLaunch },
    { label: 'Open Muster', click: actions.open },
    separator,
    ...(backlogs.some(canPause) ? [{ label: 'Pause Backlog', click: actions.pauseBacklog }] : []),
    ...(backlogs.some(({ pause }) => pause)
      ? [{ label: 'Resume Backlog', click: actions.resumeBacklog }]
      : []),
    { label: 'Stop Everything', click: actions.stopEverything },
    ...(isQuitWaiting ? [{ label: CALL_OFF_QUIT, click: actions.callOffQuit }] : []),
    { label: 'Quit Muster', click: actions.quit },
  ]
}
