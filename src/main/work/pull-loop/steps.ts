import { PULL_ROUNDS } from '@shared/pull-loop'
import type { PullLoop } from '@shared/pull-loop'
import type { Pull } from '@shared/review'
import { plural } from '@shared/text'
import type { TurnEnd } from '../../sessions/turns'
import type { Progress, Signal, Steps } from '../workflow'
import { ask, decide, isSent, seenAfter, stuck } from './decide'
import type { Circumstances, Decision } from './decide'
import { loopSchema } from './state'
import type { Item, Loop, Round, Sight, Standing } from './state'

/** After this many tries in a row, being offline needs the user. It goes on trying all the same. */
const QUIET_TRIES = 8
/** In looks at GitHub. */
const LONGEST_RETRY = 30
/** GitHub refuses a merge while another moves the base. */
const MOST_REFUSALS = 3
const MOST_KEYS = 6000
const STOPPED = 'Its pull-request loop is paused.'

export interface Order {
  merges?: boolean
  fixRounds?: number
}

export type LoopEvent =
  | { type: 'ordered'; order: Order }
  | { type: 'dismissed'; ids: string[] }
  | { type: 'seen'; mark: string }
  | { type: 'stopped' | 'room' | 'began' | 'overtaken' | 'fetched' }
  | { type: 'ended'; outcome: TurnEnd['outcome'] }
  | { type: 'looked'; sight: Sight }
  | { type: 'queued'; round: Round }
  | { type: 'taken'; isPushed: boolean }
  /** `at` is that of the push which was due. Without `head`, there was nothing to push. */
  | { type: 'pushed'; at: number; head?: string }
  | { type: 'clashed'; at: number; conflict: Item }
  | { type: 'merge-asked'; head: string }
  | { type: 'merge-refused'; head: string; reason: string }
  | { type: 'unreachable'; reason: string }

export interface LoopFacts extends Circumstances {
  agent: Loop['agent']
  pull?: Pull
  revision?: number
  hasLanded: boolean
}

export type LoopEnd = 'merged' | 'closed' | 'landed'

const waiting = (text: string): Standing => ({ kind: 'waiting', text })
const LOOKING = waiting('Looking at its pull request.')

export const newLoop = (url: string, { merges = false, fixRounds = PULL_ROUNDS }: Order): Loop => ({
  url,
  merges,
  round: 0,
  rounds: fixRounds,
  sent: [],
  held: [],
  standing: LOOKING,
  mark: '',
  isLookDue: true,
  agent: 'at-rest',
})

const lookAgain = (loop: Loop): Loop => ({ ...loop, move: undefined, isLookDue: true })
const withSent = ({ sent }: Loop, keys: string[]): string[] =>
  [...new Set([...sent, ...keys])].slice(-MOST_KEYS)
const follow = (loop: Loop, decision: Decision): Loop =>
  'move' in decision ? { ...loop, ...decision, standing: LOOKING } : { ...loop, ...decision }
const halt = (loop: Loop, standing: Omit<Standing, 'kind'>): Loop => ({
  ...loop,
  move: undefined,
  isLookDue: false,
  standing: { kind: 'halted', ...standing },
})

/** Comments that nothing was done about keep it from being merged, whatever rounds follow. */
const idleAfter = ({ idleRound }: Loop, round: Round | undefined): Round | undefined =>
  idleRound?.hasComments
    ? { ...idleRound, keys: [...new Set([...idleRound.keys, ...(round?.keys ?? [])])] }
    : (round ?? idleRound)

function retry(loop: Loop, now: number): Loop {
  const { pushes, forgets = [], addsRounds, merges, waives } = loop.standing.retry ?? {}
  const needsRound = addsRounds ?? (forgets.length > 0 && loop.round >= loop.rounds)
  return {
    ...loop,
    standing: LOOKING,
    sent: loop.sent.filter((key) => !forgets.includes(key)),
    rounds: needsRound ? loop.round + PULL_ROUNDS : loop.rounds,
    push: pushes ? { at: now } : loop.push,
    ...(merges && { idleRound: undefined, merge: undefined }),
    ...(waives && { unproven: undefined }),
  }
}

function afterLook(before: Loop, sight: Sight, facts: LoopFacts): Loop {
  const { pull, branch } = sight
  const seen = seenAfter(before.seen, sight, facts.now)
  const isShared = !branch.isLagging && !branch.theirs && !branch.rewritten
  const unproven = (before.unproven ?? []).filter((name) => !sight.passed.includes(name))
  const loop: Loop = {
    ...before,
    seen,
    unproven: [...new Set([...unproven, ...sight.failed])],
    held: sight.held.filter(({ id }) => !before.sent.includes(id)),
    shared: isShared ? pull.head : before.shared,
    revision: facts.revision,
    offline: undefined,
  }
  if (sight.mark !== loop.mark || loop.agent !== 'at-rest' || loop.push) return loop
  // A push that has failed is still the news.
  if (loop.standing.retry?.pushes && branch.hasUnpushed) return { ...loop, isLookDue: false }
  return follow({ ...loop, isLookDue: false }, decide(loop, sight, seen, facts))
}

function afterPush(before: Loop, event: LoopEvent & { type: 'pushed' | 'clashed' }, facts: LoopFacts): Loop {
  // Another turn may have ended meanwhile.
  const push = before.push?.at === event.at ? undefined : before.push
  const loop = { ...before, push, offline: undefined }
  if (event.type === 'clashed') {
    const { conflict } = event
    if (push || loop.agent !== 'at-rest') return loop
    const decision = isSent(loop, conflict)
      ? stuck(loop, `Its fix conflicts with ${conflict.name}`, [conflict])
      : ask(loop, { conflicts: [conflict] }, { ...facts, hasRoom: true })
    return 'move' in decision
      ? follow(loop, decision)
      : halt(loop, { ...decision.standing, retry: { ...decision.standing.retry, pushes: true } })
  }
  const round = before.push?.round
  if (event.head) {
    const isAnswer = round ? round.hasComments : before.push?.since !== undefined
    const idleRound = loop.idleRound?.hasComments && !isAnswer ? { ...loop.idleRound, keys: [] } : undefined
    return lookAgain({ ...loop, standing: LOOKING, shared: event.head, idleRound })
  }
  return lookAgain({ ...loop, idleRound: idleAfter(loop, round), standing: round ? LOOKING : loop.standing })
}

function afterTurn(loop: Loop, outcome: TurnEnd['outcome'], now: number): Loop {
  if (outcome !== 'done') return { ...loop, push: undefined, fix: loop.fix ?? loop.push?.round }
  const round = loop.fix ?? loop.push?.round
  const since = round ? undefined : loop.push ? loop.push.since : (loop.turnAt ?? now)
  const at = Math.max(now, (loop.push?.at ?? 0) + 1)
  return { ...loop, fix: undefined, turnAt: undefined, move: undefined, push: { at, since, round } }
}

function afterRefusal(
  loop: Loop,
  { head, reason }: { head: string; reason: string },
  facts: LoopFacts,
): Loop {
  const refusals = (loop.merge?.head === head ? loop.merge.refusals : 0) + 1
  const next = { ...loop, merge: { head, refusals } }
  const text = `Its pull request was not merged. ${reason}`
  if (refusals >= MOST_REFUSALS) return halt(next, { text, retry: { merges: true } })
  return { ...next, move: undefined, standing: { ...waiting(text), wakeAt: facts.now + facts.pollMs } }
}

function hear(loop: Loop, event: LoopEvent | Signal, facts: LoopFacts): Loop {
  const { now, pollMs } = facts
  const tryNow = loop.offline && { ...loop.offline, until: undefined }
  switch (event.type) {
    case 'ordered': {
      const { merges = loop.merges, fixRounds: rounds = loop.rounds } = event.order
      const standing = merges && !loop.merges ? LOOKING : loop.standing
      return lookAgain({ ...loop, merges, rounds, standing })
    }
    case 'dismissed':
      return {
        ...loop,
        sent: withSent(loop, event.ids),
        held: loop.held.filter(({ id }) => !event.ids.includes(id)),
      }
    case 'seen':
      return event.mark === loop.mark ? loop : lookAgain({ ...loop, mark: event.mark, offline: tryNow })
    case 'timer':
      return loop.offline?.until ? { ...loop, offline: tryNow } : lookAgain(loop)
    case 'room':
    case 'overtaken':
    case 'restarted':
      return loop.stop ? loop : lookAgain(loop)
    case 'stopped':
      return { ...loop, stop: loop.stop ?? 'asked' }
    case 'paused':
      return { ...loop, stop: 'paused' }
    case 'resumed': {
      const isRetry = loop.standing.kind === 'halted' && loop.stop !== 'paused' && !(loop.stop && loop.push)
      return lookAgain({ ...(isRetry ? retry(loop, now) : loop), stop: undefined, offline: undefined })
    }
    case 'began':
      return { ...loop, turnAt: loop.turnAt ?? now }
    case 'ended':
      return afterTurn(loop, event.outcome, now)
    case 'looked':
      return afterLook(loop, event.sight, facts)
    case 'queued': {
      const { round: fix } = event
      return lookAgain({ ...loop, fix, round: loop.round + 1, sent: withSent(loop, fix.keys), agent: 'busy' })
    }
    case 'taken':
      return lookAgain(event.isPushed ? { ...loop, push: loop.push ?? { at: now } } : loop)
    case 'pushed':
    case 'clashed':
      return afterPush(loop, event, facts)
    case 'merge-asked':
      return lookAgain({ ...loop, merge: { head: event.head, refusals: 0, isAsked: true } })
    case 'merge-refused':
      return afterRefusal(loop, event, facts)
    case 'unreachable': {
      const count = (loop.offline?.count ?? 0) + 1
      const until = now + pollMs * Math.min(LONGEST_RETRY, 2 ** (count - 1))
      return lookAgain({ ...loop, offline: { count, reason: event.reason, until } })
    }
    case 'error': {
      const lead = loop.push ? 'Its changes were not pushed.' : 'Its pull-request loop cannot go on.'
      return halt(
        { ...loop, push: undefined, offline: undefined, revision: facts.revision },
        {
          text: `${lead} ${event.reason}`,
          output: event.output,
          isLocal: true,
          retry: { pushes: loop.push !== undefined },
        },
      )
    }
    case 'changed':
    case 'turn-ended':
    case 'fetched':
      return loop
  }
}

function withAgent(loop: Loop, { agent, revision }: LoopFacts): Loop {
  if (agent !== 'at-rest') return { ...loop, agent, ...(loop.move && lookAgain({ ...loop, agent })) }
  const { fix, standing } = loop
  if (fix)
    return halt(
      { ...loop, agent, fix: undefined, idleRound: idleAfter(loop, fix) },
      {
        text: `The agent did not finish with ${fix.about}. Retry sends that again.`,
        retry: { forgets: fix.keys },
      },
    )
  const mayBeMended = standing.isLocal === true && revision !== loop.revision
  return { ...loop, agent, ...(mayBeMended && { revision, isLookDue: true }) }
}

export function standingOf(loop: Loop): Pick<PullLoop, 'standing' | 'text'> {
  const { standing, offline, fix, push, move } = loop
  const isAtRest = !push && (standing.kind === 'green' || standing.kind === 'resting')
  const fixing = (text: string): ReturnType<typeof standingOf> => ({ standing: 'fixing', text })
  if (loop.isMerged) return { standing: 'waiting', text: 'Fetching its merge.' }
  if (fix) return fixing(`The agent has ${fix.about}, round ${loop.round} of ${loop.rounds}.`)
  if (offline && !isAtRest && (push ?? standing.kind !== 'halted'))
    return {
      standing: offline.count < QUIET_TRIES ? 'waiting' : 'halted',
      text: `GitHub cannot be reached, and is tried again. ${offline.reason}`,
    }
  if (push) return fixing('Pushing its changes.')
  if (move?.kind === 'ask') return fixing(`Sending the agent ${move.round.about}.`)
  if (move?.kind === 'take') return fixing(`Taking in ${move.tip.name}.`)
  if (move) return { standing: 'waiting', text: `Merging ${move.head.slice(0, 7)}.` }
  return { standing: standing.kind === 'crowded' ? 'waiting' : standing.kind, text: standing.text }
}

function describe(loop: Loop): Progress {
  const { standing, text } = standingOf(loop)
  const { agent, held, stop } = loop
  if (standing === 'halted' && agent === 'at-rest' && stop !== 'paused')
    return { text, hasFailed: true, output: loop.standing.output }
  if (stop === 'failed')
    return agent === 'at-rest' ? { text: STOPPED, hasFailed: true } : { text: STOPPED, isDormant: true }
  // Anything else would be passed over by the pause.
  if (stop) return { text }
  if (agent === 'parked') return { text, isDormant: true }
  if (standing === 'fixing') return { text, awaitsAgent: agent !== 'at-rest' }
  if (standing === 'waiting' && agent !== 'busy') return { text, isParked: true }
  const forUser = ` ${plural(held.length, 'comment')} ${held.length === 1 ? 'waits' : 'wait'} for you.`
  return { text: held.length > 0 ? text + forUser : text, isDormant: true }
}

/** It lasts for as long as the pull request is open, since a comment or a conflict can come after it is green. */
export const loopSteps: Steps<Loop, LoopEvent, LoopEnd, LoopFacts> = {
  kind: 'pull',
  schema: loopSchema,
  step(loop, event, facts) {
    const { pull, hasLanded } = facts
    if (pull?.url !== loop.url || pull.state === 'closed') return { result: 'closed' }
    if (pull.state === 'merged') {
      const isOver = loop.stop ?? (loop.isMerged && (event.type === 'fetched' || event.type === 'error'))
      return isOver ? { result: 'merged' } : { state: { ...loop, isMerged: true } }
    }
    if (hasLanded) return { result: 'landed' }
    // The session's own record does not show these yet.
    if (event.type === 'queued' || event.type === 'began' || event.type === 'ended')
      return { state: hear(loop, event, facts) }
    const state = hear(withAgent(loop, facts), event, facts)
    return {
      state: state.stop === 'asked' && describe(state).hasFailed ? { ...state, stop: 'failed' } : state,
    }
  },
  plan({ stop, isMerged, agent, fix, offline, push, move, isLookDue, standing: { wakeAt } }) {
    if (isMerged) return 'perform'
    if (stop ?? fix ?? agent !== 'at-rest') return 'wait'
    if (offline?.until) return { wakeAt: offline.until }
    if (push ?? move ?? isLookDue) return 'perform'
    return wakeAt ? { wakeAt } : 'wait'
  },
  describe,
}
