// What it means for one task to wait for another. All of it is pure.
import { isReverted, unmetOf } from '@shared/agents'
import type { Dependency, Standing } from '@shared/backlog'
import type { Task } from '@shared/model'
import { someOf } from '@shared/text'
import type { Hold } from './state'

const NAMED = 3
/** The gravest first. */
const OBSTACLES: [Standing, string][] = [
  ['deleted', 'has been deleted'],
  ['archived', 'was archived without landing'],
  ['reverted', 'has been reverted'],
  ['needs-you', 'needs you'],
  ['unchanged', 'has changed nothing'],
  ['review', 'has not been landed yet'],
  ['pull-request', 'has a pull request that is not merged yet'],
  ['held', 'is held'],
  ['stuck', 'is held up itself'],
]

function standingOf(task: Task): Standing {
  if (isReverted(task)) return 'reverted'
  if (task.stage === 'landed') return 'landed'
  if (task.archived) return 'archived'
  switch (task.stage) {
    case 'backlog':
      return task.when === 'held' ? 'held' : task.isStuck ? 'stuck' : 'coming'
    case 'working':
      return 'coming'
    case 'needs-you':
      return 'needs-you'
    case 'idle':
      return 'unchanged'
    case 'review':
      return task.pull?.state === 'open' || task.pull?.state === 'draft' ? 'pull-request' : 'review'
  }
}

/** `task` is what is waited for, unless it has gone. Once it has landed, only a revert unmeets it. */
export function dependencyOn(task: Task | undefined, known: Dependency, projectId: string): Dependency {
  const standing = task ? standingOf(task) : 'deleted'
  const { id, title } = task ?? known
  if (known.standing === 'landed' && standing !== 'reverted') return { ...known, title }
  const commit = standing === 'landed' && task?.projectId === projectId ? task.landedAs : undefined
  return { id, title, standing, ...(commit && { commit }) }
}

export const isReady = (task: Task): boolean =>
  task.stage === 'backlog' && task.when === 'queued' && !task.operation && unmetOf(task).length === 0

export const namesOf = (tasks: { title: string }[]): string =>
  someOf(
    tasks.map(({ title }) => `"${title}"`),
    NAMED,
  )

/** Why a task in the backlog has not started. */
export function waitOf(
  task: Task,
  isPaused = false,
  hold?: Hold,
): Pick<Task, 'reason' | 'isStuck' | 'isParked'> {
  const unmet = unmetOf(task)
  const [obstacle] = OBSTACLES.flatMap(([standing, words]) => {
    const found = unmet.find((one) => one.standing === standing)
    return found ? `It waits for "${found.title}", which ${words}.` : []
  })
  if (task.when === 'held')
    return {
      reason:
        `${task.isProposed ? 'Proposed by an agent, and held' : 'Held'} until you release it. ${obstacle ?? ''}`.trim(),
      isStuck: true,
    }
  if (obstacle) return { reason: obstacle, isStuck: true }
  if (unmet.length > 0) return { reason: `It waits for ${namesOf(unmet)} to land.` }
  if (isPaused) return { reason: 'The backlog is paused.' }
  return { reason: hold?.reason ?? 'It waits for a free slot.', isParked: hold && true }
}

/** A way from a node back to itself, which both begins and ends with it. Its cost is linear. */
export function findCircle<Node>(
  starts: Iterable<Node>,
  after: (node: Node) => readonly Node[],
): Node[] | undefined {
  const cleared = new Set<Node>()
  for (const start of starts) {
    const path = [{ node: start, next: 0 }]
    const onPath = new Set([start])
    for (let top; (top = path.at(-1));) {
      const other = cleared.has(top.node) ? undefined : after(top.node)[top.next++]
      if (other === undefined) {
        cleared.add(top.node)
        onPath.delete(top.node)
        path.pop()
      } else if (onPath.has(other)) {
        const nodes = path.map(({ node }) => node)
        return [...nodes.slice(nodes.indexOf(other)), other]
      } else {
        path.push({ node: other, next: 0 })
        onPath.add(other)
      }
    }
  }
  return undefined
}
