// The one function that says where a task stands. It is pure, and every client shows what it gives.
import { isAgent, isAtWork, isReverted, mayBeAtWork, needOf, nextPrompt } from '@shared/agents'
import type { QueuedPrompt, Session, Task } from '@shared/model'
import type { Need, NextAction, Workflow } from '@shared/stage'
import { capitalised, plural } from '@shared/text'
import { waitOf } from './backlog/dependencies'
import type { Hold } from './backlog/state'
import type { Progress } from './workflow'

export interface StageFacts {
  task: Task
  /** Oldest first. */
  sessions: Session[]
  workflows: (Pick<Workflow, 'kind' | 'isPaused' | 'sessionId'> & Progress)[]
  isBacklogPaused?: boolean
  hold?: Hold
}

type Verdict = Pick<Task, 'stage' | 'reason' | 'need' | 'action' | 'output' | 'isStuck' | 'isParked'> & {
  speaker?: Session
}
export type StageFields = Pick<
  Task,
  | 'stage'
  | 'reason'
  | 'need'
  | 'action'
  | 'output'
  | 'sessionId'
  | 'unread'
  | 'runProblem'
  | 'isStuck'
  | 'isParked'
>

const BY_URGENCY: Need[] = ['request', 'failed-turn', 'cut-off', 'paused-queue']

const sentence = (text: string): string => (/[.!?…]$/.test(text) ? text : `${text}.`)
const isForPull = ({ kind }: Pick<Workflow, 'kind'>): boolean => kind === 'finish' || kind === 'pull'
const nameOf = ({ guest, name }: Session): string => guest?.name ?? name
const asPromptWaits = ({ waits = '' }: QueuedPrompt): string => `A prompt ${waits.replace(/^W/, 'w')}.`
const needsYou = (
  need: Need,
  action: NextAction | undefined,
  reason: string,
  speaker?: Session,
): Verdict => ({ stage: 'needs-you', need, action, reason: sentence(reason), speaker })
const working = (reason: string, speaker?: Session): Verdict => ({ stage: 'working', reason, speaker })

function ofSession(session: Session, need: Need): Verdict {
  const { detail, trouble, queue = [], state, limit } = session
  const name = nameOf(session)
  if (need === 'request')
    return needsYou(
      need,
      'answer',
      detail ? `${name} asks: ${detail}` : `${name} is waiting for you`,
      session,
    )
  if (need === 'failed-turn')
    return needsYou(
      need,
      'retry',
      trouble?.detail
        ? `${name} failed: ${trouble.detail}`
        : limit
          ? `${name} has reached its usage limit`
          : `${name}’s turn failed`,
      session,
    )
  if (need === 'cut-off')
    return needsYou(
      need,
      'continue',
      trouble?.detail ?? `${name} was stopped before it had finished`,
      session,
    )
  const next = nextPrompt(queue)
  if (next?.isBlocked && state !== 'exited') return needsYou(need, 'answer', asPromptWaits(next), session)
  const [count, verb] = [plural(queue.length, 'prompt'), queue.length === 1 ? 'is' : 'are']
  const why =
    state === 'exited'
      ? `waiting for ${name} to be resumed`
      : queue.every(({ status }) => status === 'unconfirmed')
        ? 'not confirmed'
        : 'paused'
  return needsYou(need, 'continue', `${count} ${verb} ${why}`, session)
}

function underWay({ task, workflows }: StageFacts, work: Progress & Pick<Workflow, 'kind'>): string {
  if (work.kind !== 'land' || work.awaitsAgent)
    return workflows.find(({ kind }) => kind === 'setup')?.text ?? work.text
  if (task.landing?.state === 'queued') return `Waiting for its turn to land on ${task.base}.`
  return task.landing?.state === 'checking'
    ? `Checking it together with ${task.base}.`
    : `Landing on ${task.base}.`
}

/** What keeps it from being at rest, if anything does. */
function unrest(facts: StageFacts): Verdict | undefined {
  const { task, sessions, workflows } = facts
  const { lifecycle, setup } = task
  if (lifecycle.state === 'missing')
    return needsYou('missing', undefined, 'Its folder was moved or deleted outside Muster')
  // The user may land it as it is.
  if (task.overBudget && !workflows.some(({ kind, isPaused }) => kind === 'land' && !isPaused))
    return needsYou('over-budget', 'continue', task.overBudget.reason)
  const failed = workflows.find(({ hasFailed }) => hasFailed)
  if (failed)
    return {
      ...needsYou(isForPull(failed) ? 'failed-pull' : 'failed-start', 'retry', failed.text),
      output: failed.output,
    }
  const paused = workflows.find(({ isPaused }) => isPaused)
  if (paused)
    return needsYou(
      'paused',
      'continue',
      `Its ${{ land: 'landing', keep: 'race', limit: 'wait for a usage limit', pull: 'pull-request loop' }[paused.kind as string] ?? paused.kind} is paused`,
    )
  if (lifecycle.state === 'backlog' && workflows.every(({ isDormant }) => isDormant))
    return { stage: 'backlog', ...waitOf(task, facts.isBacklogPaused, facts.hold) }
  if (lifecycle.state === 'creating' && workflows.length === 0)
    return needsYou('failed-start', 'retry', 'Its files were never checked out')
  if (setup?.state === 'failed')
    return needsYou(
      'failed-setup',
      setup.isCutOff ? 'continue' : 'retry',
      `Its set-up ${setup.isCutOff ? 'did not finish' : 'failed'}. ${setup.problem ?? ''}`.trim(),
    )

  // Whatever waits for the agent waits for that too.
  const reset = workflows.find(({ kind, isParked }) => isParked && (kind === 'limit' || kind === 'continue'))
  const awake = workflows.filter(
    ({ isDormant, isParked, awaitsAgent }) => !isDormant && !isParked && !(reset && awaitsAgent),
  )
  const own = awake.find(({ awaitsAgent }) => !awaitsAgent)
  // The user has gone on to land it, whatever its last turn did.
  const needs = own?.kind === 'land' ? BY_URGENCY.slice(0, 1) : BY_URGENCY
  const isSeenTo = ({ id }: Session, need: Need): boolean =>
    workflows.some(
      ({ kind, sessionId, isParked }) =>
        kind === 'limit' && sessionId === id && !(isParked && need === 'request'),
    )
  for (const need of needs) {
    const session = sessions.findLast((one) => needOf(one) === need && !isSeenTo(one, need))
    if (session) return ofSession(session, need)
  }
  const agent = sessions.findLast(isAtWork)
  // A finish that waits for a turn has less to say than its agent.
  const work = own ?? awake.find((one) => !isForPull(one) || !agent)
  if (work) return working(underWay(facts, work), agent)
  if (agent) {
    const next = agent.state === 'busy' ? undefined : nextPrompt(agent.queue)
    return working(
      agent.state === 'starting'
        ? `${nameOf(agent)} is starting.`
        : next?.waits
          ? asPromptWaits(next)
          : `${nameOf(agent)} is working.`,
      agent,
    )
  }
  if (task.isMeasuring) return working('Counting its changes.')
  const parked = reset ?? workflows.find(({ isParked, isDormant }) => isParked && !isDormant)
  return parked && { ...working(parked.text), isParked: !sessions.some(mayBeAtWork) || undefined }
}

function atRest({ task, sessions, workflows }: StageFacts): Verdict {
  const { changes, isInBase, landing, checked, base, worktree, cannotLand } = task
  const isArchived = task.lifecycle.state === 'archived'
  const offered = (action: NextAction): NextAction | undefined => (isArchived ? undefined : action)
  if (task.when) return { stage: 'idle', reason: 'It was archived before it had started.' }
  // Another task has landed the same lock file, say.
  if (isInBase && task.setUpTree && task.setUpTree === task.landedTree && landing?.state !== 'landed')
    return { stage: 'idle', reason: 'It has no changes but those of its set-up.' }
  if (isInBase && isReverted(task)) return { stage: 'idle', reason: 'Its landing has been reverted.' }
  if (isInBase)
    return {
      stage: 'landed',
      reason: `Its changes are in ${task.landedIn ?? base}.`,
      action: offered('archive'),
    }
  const silent = sessions.findLast((one) => isAgent(one) && one.evidence === 'none')
  const doubt =
    silent &&
    `${nameOf(silent)} reports nothing, and may ${silent.state === 'exited' ? 'have been at work when Muster ended' : 'be at work'}.`
  if (changes?.files === 0) return { stage: 'idle', reason: doubt ?? 'It has no changes.' }

  const check = checked?.isStale ? undefined : checked?.state
  if (!isArchived && landing?.state === 'failed')
    return needsYou(
      'failed-landing',
      cannotLand ? 'review' : 'retry',
      `It did not land. ${landing.reason ?? ''}`.trim(),
    )
  if (!isArchived && check === 'failed') return needsYou('failed-check', 'retry', 'Its check failed')
  if (!changes)
    return task.stage === 'review'
      ? { stage: 'review', reason: 'Its changes cannot be counted just now.', action: offered('review') }
      : { stage: 'idle', reason: doubt ?? 'It is at rest.' }
  const loop = workflows.find(({ kind }) => kind === 'pull')
  if (loop && !doubt) return { stage: 'review', reason: loop.text, action: offered('review') }
  const count = `${plural(changes.files, 'file')} ${changes.files === 1 ? 'has' : 'have'} changed`
  return {
    stage: 'review',
    reason: doubt ?? `${count}${check === 'passed' ? ', and its check has passed' : ''}.`,
    action: offered(check === 'passed' && worktree && !cannotLand ? 'land' : 'review'),
  }
}

function verdictOn(facts: StageFacts): Verdict {
  const { lifecycle, operation, stage, need } = facts.task
  if (lifecycle.state === 'archived') return atRest(facts)
  // Its agents are being stopped, which is no news.
  if (operation) return { stage, need, reason: `${capitalised(operation)} it.` }
  return unrest(facts) ?? atRest(facts)
}

export function stageOf(facts: StageFacts): StageFields {
  const { speaker, stage, reason, need, action, output, isStuck, isParked } = verdictOn(facts)
  const own = facts.sessions.filter(({ role }) => !role)
  const isLive = ({ state }: Session): boolean => state !== 'exited'
  const agents = own.filter(isAgent)
  const lead = speaker ?? agents.findLast(isLive) ?? agents.at(-1) ?? own.findLast(isLive) ?? own.at(-1)
  const run = facts.sessions.findLast(({ role }) => role === 'run')
  return {
    stage,
    reason,
    need,
    action,
    output,
    isStuck,
    isParked,
    sessionId: lead?.id,
    unread: own.some(({ unread }) => unread),
    runProblem:
      run?.outcome === 'failed' ? sentence(`Run failed: ${run.detail ?? 'it has ended'}`) : undefined,
  }
}
