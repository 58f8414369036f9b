import { rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import type { World } from '../world'
import { HostedRepository } from './hosted'
import type { Issue } from './hosted'
import { MockPull } from './pull'
import type { PullRequest } from './pull'

/** Every repository, of every host. */
export interface Site {
  world: World
  repositories: MockRepository[]
}

export const findRepository = ({ repositories }: Site, host: string, slug: string) =>
  repositories.find((one) => one.host === host && one.slugs.includes(slug))

export class MockRepository extends HostedRepository {
  readonly pulls: MockPull<MockRepository>[] = []

  constructor(
    private readonly site: Site,
    host: string,
    slug: string,
    source: string,
  ) {
    super(site.world, host, slug, source)
    site.repositories.push(this)
  }

  /** As on GitHub, it shares its parent's objects. */
  fork(slug: string): MockRepository {
    const fork = new MockRepository(this.site, this.host, slug, this.folder)
    rmSync(join(fork.folder, 'objects'), { recursive: true })
    symlinkSync(join(this.folder, 'objects'), join(fork.folder, 'objects'))
    return fork
  }

  openIssue(title: string, body = ''): Issue {
    const issue: Issue = { number: this.nextNumber(), title, body, state: 'OPEN' }
    this.issues.push(issue)
    return issue
  }

  openPull(request: PullRequest<MockRepository>): MockPull<MockRepository> {
    const pull = new MockPull<MockRepository>(this, this.nextNumber(), request)
    if (
      this.pulls.some(
        ({ state, from, branch }) => state === 'OPEN' && from === pull.from && branch === pull.branch,
      )
    )
      throw new Error(`A pull request already exists for ${pull.branch}.`)
    this.pulls.push(pull)
    return pull
  }

  pull(number: number): MockPull<MockRepository> {
    const pull = this.pulls.find((one) => one.number === number)
    if (!pull) throw new Error(`Could not resolve to a PullRequest with the number of ${number}.`)
    return pull
  }

  private nextNumber(): number {
    return this.issues.length + this.pulls.length + 1
  }
}
