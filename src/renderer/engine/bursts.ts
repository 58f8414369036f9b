// A pasted list or a pause changes a thousand waiting tasks at once. Drawing each change alone would take seconds.
import type { Change } from '@shared/model'
import { heldTask } from './older-tasks'
import { applyChange, useEngine } from './store'
import type { EngineState } from './store'

const GATHER_MS = 50

let gathered: EngineState['tasks'] | undefined
let timer: ReturnType<typeof setTimeout> | undefined

/** Call it before anything else from an engine is acted on, so that all is seen in the order in which it came. */
export function applyGathered(): void {
  const changed = gathered
  gathered = undefined
  if (changed) useEngine.setState(({ tasks }) => ({ tasks: { ...tasks, ...changed } }))
}

function gatherForAWhile(): void {
  timer = gathered && setTimeout(gatherForAWhile, GATHER_MS)
  applyGathered()
}

/** Only a change to a waiting task that comes close behind another is ever held back. */
export function takeChange(host: string, change: Change): void {
  if (change.type !== 'task.updated' || change.task.stage !== 'backlog') {
    if (/^(project|task|session)\./.test(change.type)) applyGathered()
    return useEngine.setState((state) => applyChange(state, host, change))
  }
  gathered ??= {}
  gathered[change.taskId] = heldTask(change.task, host)
  if (!timer) gatherForAWhile()
}
