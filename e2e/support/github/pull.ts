import type { Check, HostedRepository, MergeMethod, Rules } from './hosted'
import { mergeCommits, mergedTree } from './merges'

export interface PullRequest<Repository> {
  branch: string
  /** The fork that has the branch. */
  from?: Repository
  base?: string
  title?: string
  body?: string
  isDraft?: boolean
}

/** An author of null is a deleted account. */
export interface Remark {
  author: string | null
  body: string
  state?: 'APPROVED' | 'CHANGES_REQUESTED' | 'COMMENTED' | 'PENDING'
  /** Who last changed its text. The name of an app ends in `[bot]`, here and as an author. */
  editor?: string
  isMinimized?: boolean
}

export interface Thread {
  path: string
  line?: number
  isResolved?: boolean
  comments: Remark[]
}

export class MockPull<Repository extends HostedRepository> {
  readonly branch: string
  readonly from: Repository
  readonly reviews: Remark[] = []
  readonly comments: Remark[] = []
  readonly threads: Thread[] = []
  base: string
  title: string
  body: string
  isDraft: boolean
  state: 'OPEN' | 'CLOSED' | 'MERGED' = 'OPEN'
  closedAt?: string
  mergeCommit?: string
  /** Somebody has asked for it to be merged when it is ready. */
  isAutomatic = false
  private lastHead = ''
  private lastBaseTip = ''

  constructor(
    readonly repository: Repository,
    readonly number: number,
    {
      branch,
      from = repository,
      base = repository.defaultBranch,
      title = branch,
      body = '',
      isDraft = false,
    }: PullRequest<Repository>,
  ) {
    this.branch = branch
    this.from = from
    this.base = base
    this.title = title
    this.body = body
    this.isDraft = isDraft
    if (!from.tip(branch)) throw new Error('Head ref must be a branch')
    if (!repository.tip(base)) throw new Error('Base ref must be a branch')
    if (this.commits.length === 0) throw new Error(`No commits between ${base} and ${branch}`)
  }

  get id(): string {
    return `PR_${this.repository.id}_${this.number}`
  }

  /** It follows its branch only while it is open. */
  get head(): string {
    const tip = this.state === 'OPEN' && this.from.tip(this.branch)
    if (tip && tip !== this.lastHead) {
      this.lastHead = tip
      this.repository.git('update-ref', `refs/pull/${this.number}/head`, tip)
    }
    return this.lastHead
  }

  /** Oldest first. */
  get commits(): string[] {
    return this.repository
      .git('rev-list', '--reverse', `${this.baseTip}..${this.head}`)
      .split('\n')
      .filter(Boolean)
  }

  get rules(): Rules {
    return this.repository.rules.get(this.base) ?? {}
  }

  get hasConflicts(): boolean {
    return !mergedTree(this.repository, this.baseTip, this.head)
  }

  get reviewDecision(): string | undefined {
    const verdict = this.reviews.findLast(
      ({ state }) => state === 'APPROVED' || state === 'CHANGES_REQUESTED',
    )
    return verdict?.state ?? (this.rules.needsApproval ? 'REVIEW_REQUIRED' : undefined)
  }

  get mergeState(): 'DIRTY' | 'BEHIND' | 'BLOCKED' | 'CLEAN' {
    const { repository, head, rules } = this
    const passes = (wanted: string) =>
      repository.checks.findLast(({ name, commit }) => name === wanted && commit === head)?.conclusion ===
      'SUCCESS'
    if (this.hasConflicts) return 'DIRTY'
    if (rules.mustBeUpToDate && repository.git('rev-list', `${head}..${this.baseTip}`)) return 'BEHIND'
    const isApproved = !rules.needsApproval || this.reviewDecision === 'APPROVED'
    return isApproved && (rules.checks ?? []).every(passes) ? 'CLEAN' : 'BLOCKED'
  }

  get isQueued(): boolean {
    return this.isAutomatic && this.rules.queue !== undefined && this.mergeState === 'CLEAN'
  }

  private get baseTip(): string {
    if (this.state === 'OPEN') this.lastBaseTip = this.repository.tip(this.base) ?? this.lastBaseTip
    return this.lastBaseTip
  }

  /** Adds runs to its present commit. */
  report(...checks: Check[]): void {
    const { repository, head } = this
    for (const check of checks)
      repository.checks.push({ ...check, id: repository.checks.length + 1, commit: head })
  }

  /** As the button on GitHub does, or the merge queue when its turn has come. */
  merge(method: MergeMethod = this.rules.queue ?? 'SQUASH'): string {
    const { repository, base, head, number } = this
    if (this.state !== 'OPEN') throw new Error('Pull Request is not mergeable')
    if (this.isDraft) throw new Error('Pull Request is still a draft')
    if (!repository.methods.includes(method))
      throw new Error(
        `${method[0]}${method.slice(1).toLowerCase()} merges are not allowed on this repository.`,
      )
    if (['BLOCKED', 'BEHIND'].includes(this.mergeState) || (this.rules.queue && !this.isQueued))
      throw new Error('Repository rule violations found')
    const message = `${this.title} (#${number})`
    this.mergeCommit = mergeCommits(repository, method, { base: this.baseTip, head, message })
    this.close('MERGED')
    repository.git('update-ref', `refs/heads/${base}`, this.mergeCommit)
    const closed = Array.from(this.body.matchAll(/\b(?:closes|fixes|resolves) #(\d+)/gi), ([, issue]) =>
      Number(issue),
    )
    for (const issue of repository.issues)
      if (closed.includes(issue.number) && base === repository.defaultBranch) issue.state = 'CLOSED'
    return this.mergeCommit
  }

  close(state: 'CLOSED' | 'MERGED' = 'CLOSED'): void {
    this.state = state
    this.closedAt = new Date().toISOString()
    this.isAutomatic = false
  }
}
