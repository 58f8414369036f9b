import type { Params } from '@shared/contract'
import type { TestEngine } from './engine'
import type { World } from './world'

export const lines = (count: number, edit: Record<number, string> = {}) =>
  Array.from({ length: count }, (_, index) => `${edit[index] ?? `line ${index}`}\n`).join('')

/** A trusted project on `main`, and short ways to work on its tasks. */
export async function projectIn(
  engine: TestEngine,
  world: World,
  files: Record<string, string> = { a: lines(40) },
) {
  const repository = world.repository('api', files)
  const projectId = (await engine.call('projects.add', { path: repository, trust: true })).project.id

  async function task(written: Record<string, string> = {}, params: Partial<Params<'tasks.create'>> = {}) {
    const made = await engine.task(repository, params)
    const { id, path } = made
    const write = (more: Record<string, string>) => {
      for (const [name, text] of Object.entries(more)) world.write(`${path}/${name}`, text)
    }
    write(written)
    return {
      ...made,
      write,
      read: (name: string) => world.read(`${path}/${name}`),
      git: (...args: string[]) => world.git(path, ...args),
      checkpoint: async () => (await engine.call('checkpoints.create', { taskId: id })).checkpoint.id,
      land: (more: Partial<Params<'tasks.land'>> = {}) => engine.call('tasks.land', { id, ...more }),
      changed: async (scope?: Params<'review.changes'>['scope']) =>
        (await engine.call('review.changes', { taskId: id, scope })).files.map((file) => file.path),
      async discard(name: string, hunk?: number) {
        const { from, to } = await engine.call('review.changes', { taskId: id })
        return engine.call('review.discard', { taskId: id, from, to, path: name, hunk })
      },
    }
  }

  return {
    repository,
    projectId,
    task,
    git: (...args: string[]) => world.git(repository, ...args),
    onMain: () => world.git(repository, 'ls-tree', '-r', '--name-only', 'main').split('\n'),
    /** Whether any ref leads to this text. */
    isUnderRef: (text: string) =>
      world.git(repository, 'log', '--all', '--format=%h', '-m', `-S${text}`) !== '',
    hook: (name: string, body: string) =>
      world.write(`${repository}/.git/hooks/${name}`, `#!/bin/bash\n${body}\n`, 0o755),
    rewind: (id: string) => engine.call('checkpoints.restore', { id }),
    undo: ({ undo, paths }: { undo: string; paths?: string[] }) =>
      engine.call('checkpoints.restore', { id: undo, paths }),
  }
}
