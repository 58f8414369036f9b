import { join } from 'node:path'
import type { Git } from '../git/git'
import { findRepository } from '../git/rev-parse'
import { watchTree } from '../store/watch-tree'

/** Reports, by file events, when a branch of a project has moved. */
export class BaseWatch {
  private readonly watched = new Map<string, Promise<(() => Promise<void>) | undefined>>()

  /** `hasMoved` is asked of a branch's name. */
  constructor(
    private readonly git: Git,
    private readonly onMove: (projectPath: string, hasMoved: (branch: string) => boolean) => void,
  ) {}

  add(projectPath: string): void {
    if (!this.watched.has(projectPath))
      this.watched.set(
        projectPath,
        this.start(projectPath).catch(() => void this.watched.delete(projectPath)),
      )
  }

  async close(): Promise<void> {
    await Promise.all(Array.from(this.watched.values(), async (stop) => (await stop)?.()))
  }

  private async start(projectPath: string): Promise<(() => Promise<void>) | undefined> {
    const repository = await findRepository(this.git, projectPath)
    if (!repository) return undefined
    const refs = join(repository.commonDir, 'refs')
    const report = (paths?: string[]): void =>
      this.onMove(
        projectPath,
        (branch) => !paths || ['heads', 'remotes'].some((kind) => paths.includes(join(refs, kind, branch))),
      )
    return watchTree(refs, report, [join(refs, 'muster')])
  }
}
