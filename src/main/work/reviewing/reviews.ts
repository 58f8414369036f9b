import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import type { Params, Result } from '@shared/contract'
import { MusterError, messageOf } from '@shared/errors'
import { REVIEW_LIMITS, isUnsettled } from '@shared/findings'
import type { AgentReview } from '@shared/findings'
import { plural } from '@shared/text'
import { applyProfile } from '../../providers/profiles'
import { removeFolder } from '../../store/files'
import { checkoutOf } from '../../tasks/checkout'
import type { TaskContext } from '../../tasks/context'
import { rememberFolder } from '../../tasks/lifecycle/folders'
import type { Looks } from '../../tasks/review/looks'
import type { Review } from '../../tasks/review/review'
import { Ledger } from './ledger'
import { carryOut } from './reading'
import type { Subject } from './reading'
import { Reviewer } from './reviewer'
import type { Agent, ReviewerServices } from './reviewer'

const PROGRESS_GAP_MS = 400
export const CUT_OFF = 'Muster ended before it had finished.'

export interface ReviewParts {
  looks: Looks
  review: Review
  launching: ReviewerServices
  /** Has the copy for each review that is running, and nothing else. */
  reviewsFolder: string
}

interface Run {
  cancel: AbortController
  /** Settles once its processes and its copy have gone. */
  over?: Promise<unknown>
  review?: AgentReview
}

/** Has a second agent review a task. Since that changes nothing, it is no workflow: one that is cut off is simply over. */
export class Reviews {
  /** By task. */
  private readonly runs = new Map<string, Run>()
  private readonly swept: Promise<void>
  private beginSweep = (): void => undefined

  constructor(
    private readonly context: TaskContext,
    private readonly parts: ReviewParts,
  ) {
    this.swept = new Promise<void>((resolve) => (this.beginSweep = resolve)).then(() =>
      this.discard(parts.reviewsFolder),
    )
  }

  /** Removes the copies that a killed engine left. Call once its processes have ended. */
  recover(): void {
    this.beginSweep()
  }

  of(taskId: string): Ledger {
    return new Ledger(this.context.store, taskId)
  }

  list(taskId: string): Result<'reviews.list'> {
    const ledger = this.of(taskId)
    const live = this.runs.get(taskId)?.review
    const reviews = ledger.reviews().map((review): AgentReview => {
      if (review.state !== 'running') return review
      return review.id === live?.id ? live : { ...review, state: 'failed', detail: CUT_OFF }
    })
    return { reviews, findings: ledger.findings() }
  }

  async start(request: Params<'reviews.start'>): Promise<AgentReview> {
    const { taskId } = request
    if (this.runs.has(taskId))
      throw new MusterError('busy', 'This task is being reviewed already. Wait for that, or cancel it.')
    // Noted before anything is awaited, so that no stop can miss it.
    const run: Run = { cancel: new AbortController() }
    this.runs.set(taskId, run)
    const prepared = this.prepare(request, run)
    run.over = prepared
      .then(
        ({ review, agent, subject }) => this.perform(taskId, run, review, agent, subject),
        () => this.runs.delete(taskId),
      )
      .catch((error: unknown) => this.context.log(`A review could not be stored: ${messageOf(error)}`))
    return (await prepared).review
  }

  async cancel(taskId: string, reason: string): Promise<void> {
    const run = this.runs.get(taskId)
    run?.cancel.abort(new MusterError('conflict', reason))
    await run?.over
  }

  async cancelAll(reason: string): Promise<void> {
    await Promise.all(Array.from(this.runs.keys(), (taskId) => this.cancel(taskId, reason)))
  }

  async remove(taskId: string, id: string): Promise<void> {
    if (this.runs.get(taskId)?.review?.id === id) await this.cancel(taskId, 'It was removed.')
    this.of(taskId).remove(id)
  }

  private async agentFor({
    provider: named,
    profile: profileName,
    model,
  }: Params<'reviews.start'>): Promise<Agent & { name: string }> {
    const { catalogue } = this.parts.launching
    const profile = profileName === undefined ? undefined : catalogue.profile(profileName)
    const id = named ?? profile?.provider
    if (!id || (profile && profile.provider !== id))
      throw new MusterError(
        'invalid',
        'A review needs a "provider", or a "profile" and no other provider than its own.',
      )
    const provider = catalogue.get(id)
    if (provider.kind !== 'agent')
      throw new MusterError('unsupported', `${provider.name} is not an agent, and cannot review.`)
    if (!provider.chat)
      throw new MusterError(
        'unsupported',
        `${provider.name} cannot review: it has no chat mode, in which Muster could refuse its requests and read its answer.`,
      )
    // A profile gives its account and arguments, and never its permissions.
    const { args = [], env = {} } = profile
      ? applyProfile({ ...profile, permissions: undefined }, provider)
      : {}
    await catalogue.locate(provider, undefined, undefined, env)
    return { provider, chat: provider.chat, model, args, env, name: profile?.name ?? provider.name }
  }

  private async prepare(
    request: Params<'reviews.start'>,
    run: Run,
  ): Promise<{ review: AgentReview; agent: Agent; subject: Subject }> {
    const { store, scratchFolder: scratch } = this.context
    const { taskId, profile, model, focus } = request
    await this.swept
    const { task, root } = checkoutOf(store, taskId)
    const ledger = this.of(taskId)
    if (ledger.findings().filter(isUnsettled).length >= REVIEW_LIMITS.undecidedFindings)
      throw new MusterError('too_large', 'This task has too many findings. Send or drop some first.')
    const agent = await this.agentFor(request)
    const { files, from, to, leftOut } = await this.parts.review.changes({ taskId })
    if (files.length === 0) throw new MusterError('conflict', `"${task.title}" has no changes to review.`)
    run.cancel.signal.throwIfAborted()

    const folder = join(this.parts.reviewsFolder, taskId)
    // So that History and Usage count the reviewer's conversation under this task's project.
    rememberFolder(store, task, folder)
    const review: AgentReview = {
      id: randomUUID(),
      provider: agent.provider.id,
      profile,
      reviewer: agent.name,
      model,
      focus: focus?.trim() || undefined,
      tree: to,
      startedAt: Date.now(),
      state: 'running',
      detail: 'Starting',
    }
    run.review = review
    ledger.begin(review)
    store.tasks.observe(taskId, { reviewer: agent.name })
    const git = this.parts.looks.git(root, taskId)
    return {
      review,
      agent,
      subject: { title: task.title, folder, git, root, scratch, files, from, to, leftOut },
    }
  }

  private async perform(
    taskId: string,
    run: Run,
    review: AgentReview,
    agent: Agent,
    subject: Subject,
  ): Promise<void> {
    const { folder } = subject
    const ledger = this.of(taskId)
    let announcing: NodeJS.Timeout | undefined
    const reviewer = new Reviewer(this.parts.launching, agent, { taskId, folder }, (detail) => {
      if (detail === run.review?.detail) return
      run.review = { ...review, detail }
      announcing ??= setTimeout(() => {
        announcing = undefined
        ledger.announce()
      }, PROGRESS_GAP_MS)
    })
    await this.discard(folder)
    const { ending, findings } = await carryOut(review, subject, reviewer, run.cancel.signal)
    await this.discard(folder)
    clearTimeout(announcing)
    this.runs.delete(taskId)
    this.context.store.tasks.observe(taskId, { reviewer: undefined })

    const reply = reviewer.messages.join('\n\n').slice(0, REVIEW_LIMITS.replyLength)
    ledger.end({ ...review, detail: undefined, ...ending, hasReply: reply !== '' }, reply, findings)
    this.context.store.timeline.add(
      taskId,
      'review',
      ending.state === 'done'
        ? `${review.reviewer} reviewed it: ${ending.found ? plural(ending.found, 'finding') : 'no findings'}.`
        : `${review.reviewer} did not finish its review. ${ending.detail}`,
    )
  }

  /** What cannot be removed now goes at the next start. */
  private discard(folder: string): Promise<void> {
    return removeFolder(folder).catch((error: unknown) =>
      this.context.log(`Could not remove ${folder}: ${messageOf(error)}`),
    )
  }
}
