import { z } from 'zod'
import type { Params } from '@shared/contract'
import { defined } from '@shared/defined'
import { MusterError } from '@shared/errors'
import { agentReviewSchema, findingSchema, isUnsettled } from '@shared/findings'
import type { AgentReview, Finding } from '@shared/findings'
import type { Records } from '../../store/records'
import type { Store } from '../../store/store'

const storedSchema = z.object({ review: agentReviewSchema, reply: z.string() })

/** The stored reviews and findings of one task. Clients hear of each change, which is made whole or not at all. */
export class Ledger {
  private readonly reviewRows: Records<z.infer<typeof storedSchema>>
  private readonly findingRows: Records<Finding>

  constructor(
    private readonly store: Store,
    private readonly taskId: string,
  ) {
    store.tasks.get(taskId)
    this.reviewRows = store.records('reviews', storedSchema).of(taskId)
    this.findingRows = store.records('findings', findingSchema).of(taskId)
  }

  reviews(): AgentReview[] {
    return this.reviewRows.all().map(({ review }) => review)
  }

  findings(): Finding[] {
    return this.findingRows.all()
  }

  reply(id: string): string {
    const row = this.reviewRows.get(id)
    if (!row) throw new MusterError('not_found', 'That review is no longer there.')
    return row.reply
  }

  /** It replaces the earlier ones that leave nothing to decide or send. */
  begin(review: AgentReview): void {
    const wanted = new Set(this.findings().flatMap((one) => (isUnsettled(one) ? one.reviewId : [])))
    this.commit(() => {
      for (const { id } of this.reviews()) if (!wanted.has(id)) this.delete(id)
      this.reviewRows.set(review.id, { review, reply: '' })
    })
  }

  /** It has happened, so a full disk only delays it. */
  end(review: AgentReview, reply: string, findings: Finding[]): void {
    const write = (): void => {
      if (!this.reviewRows.get(review.id)) return
      this.reviewRows.set(review.id, { review, reply })
      for (const finding of findings) this.findingRows.set(finding.id, finding)
    }
    this.store.log.record(`review ${review.id}`, this.change, { write })
  }

  remove(id: string): void {
    this.commit(() => this.delete(id))
  }

  /** One that another client has removed meanwhile is passed over. */
  updateFindings({ ids, state, text }: Params<'reviews.updateFindings'>): void {
    const findings = ids.flatMap((id) => this.findingRows.get(id) ?? [])
    if (findings.length === 0) throw new MusterError('not_found', 'That finding is no longer there.')
    this.commit(() => {
      for (const finding of findings)
        this.findingRows.set(finding.id, { ...finding, ...defined({ state, text }) })
    })
  }

  /** For progress, which is not stored. */
  announce(): void {
    this.store.log.record(`review progress ${this.taskId}`, this.change)
  }

  private get change(): { type: 'reviews.updated'; taskId: string } {
    return { type: 'reviews.updated', taskId: this.taskId }
  }

  private commit(write: () => void): void {
    this.store.log.commit(`reviews ${this.taskId}`, { change: this.change, write })
  }

  private delete(id: string): void {
    this.reviewRows.delete(id)
    for (const finding of this.findings()) if (finding.reviewId === id) this.findingRows.delete(finding.id)
  }
}
