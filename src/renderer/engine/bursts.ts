// A pasted list or a pause changes a thousand waiting tasks at once, and ten hosts change something all the time.
// Drawing each change alone would take seconds, or hold up the keys.
import type { Change } from '@shared/model'
import { heldTask } from './older-tasks'
import { LOCAL, applyChange, useEngine } from './store'
import type { EngineState } from './store'

const GATHER_MS = 100
/** A key's echo is drawn within two frames. A key that is held down delays the changes only so often. */
const ECHO_MS = 34
const MOST_DELAYS = 12

let gathered: Partial<Pick<EngineState, 'tasks' | 'sessions'>> | undefined
const gatheredFrom = new Set<string>()
let timer: ReturnType<typeof setTimeout> | undefined
let keyAt = -Infinity

export function noteKey(): void {
  keyAt = performance.now()
}

/** Call it before anything else from an engine is acted on, so that all is seen in the order in which it came. */
export function applyGathered(): void {
  const changed = gathered
  gathered = undefined
  gatheredFrom.clear()
  if (!changed) return
  useEngine.setState(({ tasks, sessions }) => ({
    tasks: changed.tasks ? { ...tasks, ...changed.tasks } : tasks,
    sessions: changed.sessions ? { ...sessions, ...changed.sessions } : sessions,
  }))
}

function gatherForAWhile(delays = 0): void {
  const echoMs = Math.ceil(keyAt + ECHO_MS - performance.now())
  if (gathered && echoMs > 0 && delays < MOST_DELAYS) timer = setTimeout(gatherForAWhile, echoMs, delays + 1)
  else {
    timer = gathered && setTimeout(gatherForAWhile, GATHER_MS)
    applyGathered()
  }
}

/** Only a change that comes close behind another or a key is ever held back, and only to a waiting task or from another host. */
export function takeChange(host: string, change: Change): void {
  const isRemote = host !== LOCAL
  if (change.type === 'task.updated' && (isRemote || change.task.stage === 'backlog')) {
    gathered ??= {}
    gathered.tasks ??= {}
    gathered.tasks[change.taskId] = heldTask(change.task, host)
  } else if (change.type === 'session.updated' && isRemote) {
    gathered ??= {}
    gathered.sessions ??= {}
    gathered.sessions[change.sessionId] = { ...change.session, host }
  } else {
    if (gatheredFrom.has(host) && /^(project|task|session)\./.test(change.type)) applyGathered()
    return useEngine.setState((state) => applyChange(state, host, change))
  }
  gatheredFrom.add(host)
  if (!timer) gatherForAWhile()
}
