import { existsSync } from 'node:fs'
import { join, relative, sep } from 'node:path'
import type { Git } from '../../git/git'
import { findRepository } from '../../git/rev-parse'
import { watchTree } from '../../store/watch-tree'

type Stop = () => Promise<unknown>

/** Whether a path under `refs/` is the branch, a remote's copy of it, or a folder above either. */
export function mayName([kind = '', ...rest]: string[], branch: string): boolean {
  // The disks of macOS and Windows may hold the name in another case or Unicode form.
  const fold = (name: string): string => `${name}/`.normalize().toLowerCase()
  const leadsTo = (parts: string[]): boolean => fold(branch).startsWith(parts.map(fold).join(''))
  return kind === 'remotes'
    ? leadsTo(rest) || leadsTo(rest.slice(1))
    : ['heads', 'tags', ''].includes(kind) && leadsTo(rest)
}

/** Reports, by file events, when a branch of a project has moved or the repository's own ignore rules have changed. */
export class BaseWatch {
  private readonly watched = new Map<string, Promise<Stop | undefined>>()

  /** `concerns` is asked of a branch's name. */
  constructor(
    private readonly git: Git,
    private readonly onChange: (projectPath: string, concerns: (branch: string) => boolean) => void,
  ) {}

  /** Resolves to true if it had to start watching, in which case a change may have slipped by. */
  async add(projectPath: string): Promise<boolean> {
    const isNew = !this.watched.has(projectPath)
    if (isNew) this.watched.set(projectPath, this.start(projectPath))
    await this.watched.get(projectPath)?.catch((error: unknown) => {
      this.watched.delete(projectPath)
      throw error
    })
    return isNew
  }

  async remove(projectPath: string): Promise<void> {
    const stop = this.watched.get(projectPath)
    this.watched.delete(projectPath)
    await (
      await stop?.catch(() => undefined)
    )?.()
  }

  async keepOnly(projectPaths: string[]): Promise<void> {
    const others = [...this.watched.keys()].filter((path) => !projectPaths.includes(path))
    await Promise.all(others.map((path) => this.remove(path)))
  }

  private async start(projectPath: string): Promise<Stop | undefined> {
    const repository = await findRepository(this.git, projectPath)
    if (!repository) return undefined
    const own = (...parts: string[]): string => join(repository.commonDir, ...parts)
    const onRefs = (paths?: string[]): void => {
      const refs = paths?.map((path) => relative(own('refs'), path).split(sep))
      this.onChange(projectPath, (branch) => refs?.some((ref) => mayName(ref, branch)) ?? true)
    }
    const onFile = (name: string) => (paths?: string[]) =>
      paths?.some((path) => path.endsWith(sep + name)) !== false && this.onChange(projectPath, () => true)
    const stops = [await watchTree(own('refs'), onRefs, [own('refs', 'muster')])]
    // A reftable does not tell which ref has moved.
    for (const [folder, file] of [
      ['info', 'exclude'],
      ['reftable', 'tables.list'],
    ] as const)
      if (existsSync(own(folder))) stops.push(await watchTree(own(folder), onFile(file)))
    return () => Promise.all(stops.map((stop) => stop()))
  }
}
