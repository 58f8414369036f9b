import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import type { World } from '../world'
import { USER } from './programs'

const REFUSE_PROTECTED = `#!/bin/sh
git config --get-all mock.protected | grep -qxF "$1" || exit 0
echo "error: GH006: Protected branch update failed for $1." >&2
exit 1
`

export type MergeMethod = 'MERGE' | 'SQUASH' | 'REBASE'

export interface Issue {
  number: number
  title: string
  body: string
  state: 'OPEN' | 'CLOSED'
}

/** A check run of GitHub Actions, which is under way until it has a conclusion. With `isStatus`, a commit status. */
export interface Check {
  name: string
  conclusion?: 'SUCCESS' | 'FAILURE' | 'CANCELLED' | 'SKIPPED'
  workflow?: string
  event?: string
  log?: string
  isStatus?: boolean
}

export interface Rules {
  checks?: string[]
  needsApproval?: boolean
  mustBeUpToDate?: boolean
  /** How its merge queue merges, if it has one. */
  queue?: MergeMethod
}

/** A bare repository, and what GitHub knows of it apart from its pull requests. */
export class HostedRepository {
  readonly id = `R_${randomUUID()}`
  readonly folder: string
  /** Its name, then those that it had before. */
  readonly slugs: string[]
  readonly issues: Issue[] = []
  /** Oldest first, with the runs that were superseded. */
  readonly checks: (Check & { id: number; commit: string })[] = []
  readonly rules = new Map<string, Rules>()
  /** Anybody else can read it. */
  readonly access = new Map<string, 'admin' | 'write' | 'read'>([[USER, 'admin']])
  methods: MergeMethod[] = ['MERGE', 'SQUASH', 'REBASE']
  hasIssues = true
  isInOrganization = false

  constructor(
    readonly world: World,
    readonly host: string,
    slug: string,
    source: string,
  ) {
    this.slugs = [slug]
    this.folder = world.path('github', host, `${slug}.git`)
    world.git(world.root, 'clone', '--quiet', '--bare', '--template=', source, this.folder)
    world.write(join(this.folder, 'hooks/update'), REFUSE_PROTECTED, 0o755)
  }

  get slug(): string {
    return this.slugs[0] ?? ''
  }

  get url(): string {
    return `https://${this.host}/${this.slug}`
  }

  get address(): string {
    return `git@${this.host}:${this.slug}.git`
  }

  get defaultBranch(): string {
    return this.git('symbolic-ref', '--short', 'HEAD')
  }

  git(...args: string[]): string {
    return this.world.git(this.folder, ...args)
  }

  mayWrite(login: string | null): boolean {
    return (this.access.get(login ?? '') ?? 'read') !== 'read'
  }

  tip(branch: string): string | undefined {
    return this.git('for-each-ref', '--format=%(objectname)', `refs/heads/${branch}`) || undefined
  }

  addAsRemote(local: string, name: string): void {
    this.world.git(local, 'remote', 'add', '--fetch', name, this.address)
  }

  /** Somebody else's commit. A new branch starts from the default one. */
  commit(branch: string, files: Record<string, string>, message = 'Their change'): string {
    const { world } = this
    const checkout = world.path('github/checkout')
    this.git('worktree', 'add', '--quiet', '--detach', checkout, this.tip(branch) ?? 'HEAD')
    const commit = world.commit(checkout, files, message)
    this.git('worktree', 'remove', checkout)
    this.git('update-ref', `refs/heads/${branch}`, commit)
    return commit
  }

  /** The branch then takes only pull requests, and only those that meet the rules. */
  protect(branch: string, rules: Rules = {}): void {
    this.rules.set(branch, rules)
    this.git('config', '--add', 'mock.protected', `refs/heads/${branch}`)
  }
}
