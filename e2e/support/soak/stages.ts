// Whether a task's stage is true, judged by its files, its agent's own notes and its story.
import { hash } from 'node:crypto'
import { existsSync } from 'node:fs'
import type { Session, Task } from '@shared/model'
import type { Need, Stage } from '@shared/stage'
import type { World } from '../world'
import { notedBy, workFile } from './programs'
import type { Story } from './story'
import { FAILING } from './user'

export interface TaskFacts {
  task: Task
  agent: Session | undefined
  story: Story
  world: World
  notes: World
  /** What `git ls-tree` gives for the base. */
  baseFiles: string
  /** The prompts that the model has had, oldest first. */
  sent: string[]
}

const isInTurn = (state: string | undefined) => state === 'working' || state === 'blocked'

export function workOf({ task, world }: Pick<TaskFacts, 'task' | 'world'>): string | undefined {
  const path = `${task.path}/${workFile(task.id)}`
  return existsSync(path) ? world.read(path) : undefined
}

function stageOfFiles(facts: TaskFacts): Stage {
  const work = workOf(facts)
  if (work === undefined) return 'idle'
  const entry = `${hash('sha1', `blob ${work.length}\0${work}`)}\t${workFile(facts.task.id)}`
  return facts.baseFiles.includes(entry) ? 'landed' : 'review'
}

/** A terminal agent's states, from the one that was last checked. */
function statesSinceCheck({ agent, story: { checked }, notes }: TaskFacts): string[] {
  return notedBy(notes, agent?.id).slice(checked.sessionId === agent?.id ? Math.max(0, checked.notes - 1) : 0)
}

/** Whether something has happened that could have led to this need. */
function hasCause(facts: TaskFacts, need: Need | undefined): boolean {
  const { story, agent } = facts
  const had = story.hadRecently
  if (need === 'request') return false
  const isMended =
    facts.task.landing?.files && workOf(facts) !== story.checked.work && !had('land', 'continue')
  if (need === 'failed-landing' && isMended) return false
  if (need === story.checked.need || had('disk filled')) return true
  // A request or a failed set-up hides it, and can end without a turn.
  const hidden = story.checked.need && story.checked.trouble
  if (hidden && need === (hidden === 'failed' ? 'failed-turn' : hidden)) return true
  const wasEnded = had('stop', 'archive', 'agent killed', 'engine killed')
  const wasBegun = had('start', 'prompt', 'continue', 'resume', 'dismiss')
  const hasFailingPrompt = story.prompts.tried.some((text) => text.includes(FAILING))
  switch (need) {
    case 'cut-off':
      return wasEnded && (wasBegun || statesSinceCheck(facts).some(isInTurn))
    case 'failed-turn':
      return had('agent killed') || (wasBegun && hasFailingPrompt)
    case 'paused-queue':
      return (
        story.checked.need !== undefined ||
        (story.checked.hadQueue === true && (wasEnded || had('key'))) ||
        (wasBegun && (wasEnded || hasFailingPrompt || agent?.state === 'exited'))
      )
    case 'failed-setup':
    case 'failed-start':
      return wasEnded && had('start', 'continue', 'restore')
    case 'failed-landing':
      // A more urgent need may have hidden it.
      return had('land') || (story.times('land') > 0 && stageOfFiles(facts) === 'review')
    default:
      return false
  }
}

/** Why the user must be told of this task, if the test can be sure of that. */
function certainNeed(facts: TaskFacts): string | undefined {
  const { story, agent, sent } = facts
  const had = story.hadRecently
  if (had('continue', 'dismiss', 'remove', 'land', 'archive', 'restore', 'disk filled')) return undefined
  const { need, sessionId, hadExited, wasEdited } = story.checked
  // An edit ends a landing's failure once it has been noticed, which can be after the check.
  const mayBeOver = need === 'request' || (need === 'failed-landing' && wasEdited)
  if (need && !mayBeOver && !had('prompt', 'key', 'edit', 'resume')) return `it had the need ${need}`
  const [states, noted] = [statesSinceCheck(facts), notedBy(facts.notes, agent?.id)]
  if (
    agent?.state === 'exited' &&
    !hadExited &&
    agent.id === sessionId &&
    states.length > 0 &&
    states.every(isInTurn) &&
    // A dialog that opens while it is at rest begins no turn.
    noted.lastIndexOf('working') > noted.lastIndexOf('idle')
  )
    return 'its agent ended in a turn'
  const last = story.prompts.tried.at(-1) ?? ''
  if (had('prompt') && last.includes(FAILING) && sent.includes(last)) return 'its last turn failed'
  const isRefused = story.refusedWork !== undefined && story.refusedWork === workOf(facts)
  return isRefused ? 'its check refused its landing' : undefined
}

export function findStageProblem(facts: TaskFacts): string | undefined {
  const { task, agent, story, notes } = facts
  const state = agent && agent.state !== 'exited' ? notedBy(notes, agent.id).at(-1) : undefined
  const wrong = (why: string) =>
    `${task.id} is ${task.stage} (${task.need}: ${task.reason}) after ${story.recent.join(', ')}, but ${why}`
  if (task.reason?.includes('a conflict with')) return wrong('no other task has its file')
  if (state === 'blocked' && task.need === 'request') return undefined
  if (task.stage === 'needs-you') return hasCause(facts, task.need) ? undefined : wrong('nothing caused that')
  if (state === 'blocked') return wrong('its agent is asking')
  if (state === 'working') return task.stage === 'working' ? undefined : wrong('its agent is working')
  const need = certainNeed(facts)
  if (need) return wrong(need)
  return task.stage === stageOfFiles(facts) ? undefined : wrong(`its files say ${stageOfFiles(facts)}`)
}
