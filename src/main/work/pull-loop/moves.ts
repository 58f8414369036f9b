import { isAtWork } from '@shared/agents'
import { MusterError, messageOf } from '@shared/errors'
import type { Session } from '@shared/model'
import { capitalised, oneLine } from '@shared/text'
import { withOptions } from '../../git/git'
import { resolveCommit } from '../../git/rev-parse'
import { agentsOf, checkoutOf, refuseIfMidMerge } from '../../tasks/checkout'
import type { TaskContext } from '../../tasks/context'
import { carriedCommits, inWords } from '../../tasks/github/commits'
import type { GitHub } from '../../tasks/github/github'
import { FIRST_WAIT_MS } from '../../tasks/github/pull-watch'
import { markOf, subjectOf } from '../../tasks/github/pulls'
import type { GhPull } from '../../tasks/github/pulls'
import { refuseMarkers } from '../../tasks/landing/fitness'
import type { Checkpoints } from '../../tasks/review/checkpoints'
import { commitAll } from '../../tasks/review/commit'
import type { Looks } from '../../tasks/review/looks'
import { gitOf } from '../../tasks/unread'
import type { BaseChanges } from '../../tasks/upstream/base-changes'
import { pushTask } from '../../tasks/upstream/push-task'
import type { Updates } from '../../tasks/upstream/updates'
import type { TaskWatcher } from '../../tasks/watching/task-watcher'
import type { Clock } from '../clock'
import { hasChanged } from '../finishing/has-changed'
import { unlessAborted } from '../unless-aborted'
import {
  Unreachable,
  compareBranch,
  conflictWith,
  fetchBase,
  isDirty,
  reach,
  refuseOtherBranch,
} from './branch'
import type { Scene } from './branch'
import { look } from './look'
import type { Loop, Move } from './state'
import type { LoopEvent } from './steps'

const SUBJECT_LENGTH = 72

export interface MoveParts {
  clock: Clock
  github: GitHub
  checkpoints: Checkpoints
  looks: Looks
  watcher: TaskWatcher
  updates: Updates
  baseChanges: BaseChanges
}

export interface Occasion {
  taskId: string
  loop: Loop
  signal: AbortSignal
  /** The loop as it is by now. */
  current: () => Loop | undefined
  send: (event: LoopEvent) => void
}

const OVERTAKEN: LoopEvent = { type: 'overtaken' }

export function latestOf(agents: Session[]): Session | undefined {
  return agents.findLast(({ state }) => state !== 'exited' && state !== 'stopping') ?? agents.at(-1)
}

/** All that a pull-request loop does. Each can be cut off anywhere, and done again. */
export class Moves {
  constructor(
    private readonly context: TaskContext,
    private readonly parts: MoveParts,
  ) {}

  async perform(occasion: Occasion): Promise<LoopEvent> {
    try {
      return await this.choose(occasion)
    } catch (error) {
      occasion.signal.throwIfAborted()
      if (error instanceof Unreachable) return { type: 'unreachable', reason: error.message }
      // What a turn or an archiving has got in the way of is tried again after that.
      const isBusy = occasion.current()?.agent !== 'at-rest' || this.isAtWork(occasion.taskId)
      if (isBusy) return OVERTAKEN
      throw error
    }
  }

  private async choose(occasion: Occasion): Promise<LoopEvent> {
    const { taskId, loop, signal } = occasion
    const { isMerged, push, move } = loop
    if (isMerged) return unlessAborted(this.fetchMerge(taskId), signal)
    if (push) return this.push(occasion, push)
    if (!move) return unlessAborted(this.look(occasion), signal)
    if (move.kind === 'ask') return this.ask(occasion, move)
    if (move.kind === 'merge') return this.merge(occasion, move)
    await this.parts.updates.takeIn(taskId, move.tip, signal)
    await this.parts.watcher.measureNow(taskId, signal)
    return { type: 'taken', isPushed: move.isPushed }
  }

  private isAtWork(taskId: string): boolean {
    return agentsOf(this.context.store, taskId).some(isAtWork)
  }

  private async read({ taskId, signal }: Occasion): Promise<{ scene: Scene; found: GhPull }> {
    const { store, git } = this.context
    const { watch, repositories } = this.parts.github
    const { place, pull } = subjectOf(store, taskId)
    const found = await unlessAborted(reach(watch.update(taskId, place, pull.number)), signal)
    const { task, root } = checkoutOf(store, taskId)
    const network = await unlessAborted(reach(repositories.of(task.projectId)), signal)
    const scene = { git: withOptions(gitOf(git, task), { signal }), root, task, network }
    refuseIfMidMerge(task, root)
    await refuseOtherBranch(scene, found.headRefName)
    return { scene, found }
  }

  private async look(occasion: Occasion): Promise<LoopEvent> {
    const { github, clock } = this.parts
    const { scene, found } = await this.read(occasion)
    if (found.state !== 'OPEN') return OVERTAKEN
    const subject = subjectOf(this.context.store, occasion.taskId)
    const given = { gh: github.gh, loop: occasion.loop, now: clock.now(), pollMs: FIRST_WAIT_MS }
    return { type: 'looked', sight: await look({ scene, found, subject, ...given }) }
  }

  private async ask(occasion: Occasion, move: Move & { kind: 'ask' }): Promise<LoopEvent> {
    const { store, sessions } = this.context
    const { taskId, signal, current, send } = occasion
    const { id = '' } = latestOf(agentsOf(store, taskId)) ?? {}
    await sessions.ensureRunning(id)
    signal.throwIfAborted()
    const loop = current()
    if (loop?.move?.kind !== 'ask' || loop.push || this.isAtWork(taskId)) return OVERTAKEN
    const { prompt, keep } = sessions.prompts.draft(id, move.prompt)
    // In one write, so that no kill leaves it sent and not noted, or noted and not sent.
    store.sessions.update(id, { queue: [...(store.sessions.get(id).queue ?? []), prompt] }, () => {
      keep()
      send({ type: 'queued', round: move.round })
    })
    store.timeline.add(
      taskId,
      'pull',
      `Sent the agent ${move.round.about}, round ${loop.round + 1} of ${loop.rounds}.`,
    )
    sessions.prompts.advance(id)
    return OVERTAKEN
  }

  private isRewound(taskId: string, since: number): boolean {
    return this.parts.checkpoints.list(taskId).some(({ kind, at }) => kind === 'rewind' && at >= since)
  }

  /** Not what the user has changed by hand beside a turn that changed nothing, or has rewound since. */
  private async isToPush(taskId: string, { at, since }: NonNullable<Loop['push']>): Promise<boolean> {
    const { checkpoints, watcher } = this.parts
    await checkpoints.settled(taskId)
    if (this.isRewound(taskId, at)) return false
    if (since === undefined) return true
    await watcher.measureNow(taskId)
    return hasChanged(this.parts, this.context.store.tasks.get(taskId), { since })
  }

  private async push(occasion: Occasion, push: NonNullable<Loop['push']>): Promise<LoopEvent> {
    const { store } = this.context
    const { looks, updates, github, watcher } = this.parts
    const { taskId, loop, signal } = occasion
    const { at, round } = push
    if (!(await unlessAborted(this.isToPush(taskId, push), signal))) return { type: 'pushed', at }
    const { scene, found } = await this.read(occasion)
    if (found.state !== 'OPEN') return OVERTAKEN
    const { git, root } = scene
    const compare = (): ReturnType<typeof compareBranch> =>
      compareBranch(scene, found.headRefName, loop.shared)
    const { remote, tip, theirs, rewritten, hasUnpushed } = await compare()
    const isEdited = await isDirty(scene)
    if (rewritten) throw new MusterError('conflict', rewritten)
    if (!isEdited && !hasUnpushed)
      return { type: 'pushed', at, head: this.pushedBefore(loop, tip.commit, theirs) }
    const isOvertaken = (): boolean => this.isAtWork(taskId) || this.isRewound(taskId, at)
    if (isOvertaken()) return OVERTAKEN
    await refuseMarkers(looks.git(root, taskId), root, tip.commit, (await looks.snapshot(taskId)).tree)
    if (isEdited) {
      const message = oneLine(round ? `Address ${round.about}` : scene.task.title, SUBJECT_LENGTH)
      await commitAll(this.context, this.parts, { taskId, message: capitalised(message) }, signal)
    }
    if (theirs) {
      const conflict = await conflictWith(scene, 'HEAD', theirs)
      if (conflict) return { type: 'clashed', at, conflict }
      await updates.takeIn(taskId, theirs, signal)
    }
    await this.refuseCarried(scene, found, tip.commit)
    if (isOvertaken()) return OVERTAKEN
    try {
      await pushTask({ ...this.context, git }, taskId, remote)
    } catch (error) {
      // This throws if the remote cannot be reached at all.
      if ((await compare()).tip.commit !== tip.commit) return OVERTAKEN
      throw error
    }
    const head = (await resolveCommit(this.context.git, root, tip.ref)) ?? ''
    if (round)
      store.timeline.add(
        taskId,
        'pull',
        `Pushed the agent’s fix to #${found.number}, as ${head.slice(0, 7)}.`,
      )
    await unlessAborted(Promise.all([github.watch.catchUp(taskId), watcher.measureNow(taskId)]), signal)
    return { type: 'pushed', at, head }
  }

  /** By the agent itself, or by Muster just before a kill. */
  private pushedBefore({ shared }: Loop, tip: string, theirs: unknown): string | undefined {
    return !theirs && shared !== undefined && shared !== tip ? tip : undefined
  }

  /** An update from the local base can bring in tasks that were landed there and never pushed. */
  private async refuseCarried(scene: Scene, found: GhPull, proposed: string): Promise<void> {
    const { git, root, task } = scene
    const beyond = (published: string): ReturnType<typeof carriedCommits> =>
      carriedCommits(git, root, { branch: found.headRefName, base: task.base ?? '', published })
    if (!(await beyond(proposed))) return
    const carried = await beyond((await fetchBase(scene, found.baseRefName)).commit)
    if (carried)
      throw new MusterError(
        'conflict',
        `They would carry ${inWords(carried)} from ${task.base} that GitHub does not have. Push ${task.base} first.`,
      )
  }

  private async merge(occasion: Occasion, { head }: Move & { kind: 'merge' }): Promise<LoopEvent> {
    const { store, settings } = this.context
    const { merging } = this.parts.github
    const { taskId, loop, signal, current } = occasion
    const isStillDue = (): boolean => current()?.move?.kind === 'merge' && current()?.mark === loop.mark
    try {
      const { strategies } = await unlessAborted(merging.preview(taskId), signal)
      const wanted = settings().landStrategy
      const strategy = strategies.includes(wanted) ? wanted : (strategies[0] ?? wanted)
      await merging.merge({ taskId, strategy, head }, (pull) => {
        signal.throwIfAborted()
        if (!isStillDue() || markOf(pull) !== loop.mark || this.isAtWork(taskId))
          throw new MusterError('conflict', 'It has changed since it was green.')
        store.timeline.add(taskId, 'pull', `Merging ${head.slice(0, 7)}, which has passed its checks.`)
      })
      return { type: 'merge-asked', head }
    } catch (error) {
      signal.throwIfAborted()
      await this.read(occasion)
      return isStillDue() ? { type: 'merge-refused', head, reason: messageOf(error) } : OVERTAKEN
    }
  }

  /** Before the loop ends, or the task would be shown as one to review, and what waits for it as stuck. */
  private async fetchMerge(taskId: string): Promise<LoopEvent> {
    const { store, fetches } = this.context
    const { projectId, base } = store.tasks.get(taskId)
    await fetches.now(projectId, base ?? undefined)
    await this.parts.baseChanges.creditPull(store.tasks.get(taskId))
    await this.parts.watcher.measureNow(taskId)
    return { type: 'fetched' }
  }
}
