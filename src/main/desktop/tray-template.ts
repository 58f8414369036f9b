import type { MenuItemConstructorOptions as Item } from 'electron'
import type { AgentRequest } from '@shared/requests'
import { oneLine } from '@shared/text'
import { isBusyAgent } from './roster'
import type { Member } from './roster'
import { asPlainLabel, requestItem } from './tray-requests'
import type { RequestActions } from './tray-requests'

const MOST_LISTED = 12
const MOST_REQUESTS = 8
const TITLE_LENGTH = 40
const NAME_LENGTH = 20

export type Mood = 'quiet' | 'busy' | 'waiting'

export interface TrayState {
  members: Member[]
  requests?: AgentRequest[]
  /** The global shortcut, while it is registered. */
  shortcut?: string
}

export interface TrayActions extends RequestActions {
  showSession: (id: string) => void
  quickLaunch: () => void
  open: () => void
  stopEverything: () => void
  quit: () => void
}

export function traySummary(members: Member[]): { mood: Mood; text: string } {
  const waiting = members.filter(({ state }) => state === 'waiting').length
  const busy = members.filter(isBusyAgent).length
  const parts = [waiting && `${waiting} need${waiting === 1 ? 's' : ''} you`, busy && `${busy} working`]
  return {
    mood: waiting ? 'waiting' : busy ? 'busy' : 'quiet',
    text: parts.filter(Boolean).join(', ') || 'No agent is working',
  }
}

const STATE_WORDS = {
  waiting: 'Needs you',
  busy: 'Working',
  starting: 'Starting',
  stopping: 'Stopping',
  idle: 'Idle',
  unknown: 'No signal',
  exited: 'Exited',
}
const OUTCOME_WORDS = { done: 'Done', failed: 'Failed', interrupted: 'Interrupted' }

function wordOf({ state, outcome, detail }: Member): string {
  if (state === 'exited' && outcome === 'interrupted' && detail?.startsWith('Cut off'))
    return OUTCOME_WORDS[outcome]
  const showsOutcome = state === 'idle' || (state === 'exited' && outcome === 'failed')
  return outcome && showsOutcome ? OUTCOME_WORDS[outcome] : STATE_WORDS[state]
}

const urgencyOf = (member: Member): number =>
  member.state === 'waiting' ? 0 : isBusyAgent(member) ? 2 : member.unread ? 1 : 3

/** Those that wait go longest first, and the rest latest first. */
const byUrgency = (a: Member, b: Member): number =>
  urgencyOf(a) - urgencyOf(b) || (a.state === 'waiting' ? a.since - b.since : b.since - a.since)

export function labelOf({ title, name, guest, host }: Member): string {
  const agent = oneLine(guest?.exited === false ? guest.name : name, NAME_LENGTH)
  return [title && oneLine(title, TITLE_LENGTH), agent, host && oneLine(host, NAME_LENGTH)]
    .filter(Boolean)
    .join(' · ')
}

/** One that can be answered only in its pane is reached through its session. */
function requestItems({ members, requests = [] }: TrayState, actions: TrayActions): Item[] {
  const answerable = requests.filter(({ kind }) => kind !== 'attention')
  if (answerable.length === 0) return []
  const items = answerable.slice(0, MOST_REQUESTS).map((request) => {
    const asker = members.find(({ id }) => id === request.sessionId)
    return requestItem(request, asker ? labelOf(asker) : 'An agent', actions)
  })
  const unlisted = answerable.length - items.length
  const rest =
    unlisted > 0 ? [{ label: `${unlisted} More in the Inbox…`, click: () => actions.showInbox() }] : []
  return [...items, ...rest, { type: 'separator' }]
}

export function trayTemplate(shown: TrayState, actions: TrayActions): Item[] {
  const { members, shortcut } = shown
  const listed = members.filter(({ state, unread }) => state !== 'exited' || unread).sort(byUrgency)
  const sessions = listed.slice(0, MOST_LISTED).map((member): Item => ({
    id: member.id,
    label: asPlainLabel(`${wordOf(member)}: ${labelOf(member)}`),
    click: () => actions.showSession(member.id),
  }))
  const unlisted = listed.length - sessions.length
  const separator: Item = { type: 'separator' }

  return [
    // Many Linux panels show no tooltip.
    { label: traySummary(members).text, enabled: false },
    ...requestItems(shown, actions),
    ...sessions,
    ...(unlisted > 0 ? [{ label: `${unlisted} More…`, click: actions.open }] : []),
    separator,
    { label: 'Quick Launch…', accelerator: shortcut, registerAccelerator: false, click: actions.quickLaunch },
    { label: 'Open Muster', click: actions.open },
    separator,
    { label: 'Stop Everything', click: actions.stopEverything },
    { label: 'Quit Muster', click: actions.quit },
  ]
}
