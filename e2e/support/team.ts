import type { TestEngine } from './engine'
import { lines, projectIn } from './projects'
import type { World } from './world'

/** A project whose `origin` a colleague also pushes to. */
export async function teamIn(
  engine: TestEngine,
  world: World,
  files: Record<string, string> = { a: lines(40) },
) {
  const project = await projectIn(engine, world, files)
  const [origin, theirs] = [world.path('origin.git'), world.path('colleague')]
  world.git(world.root, 'init', '--quiet', '--bare', '--initial-branch=main', origin)
  project.git('remote', 'add', 'origin', origin)
  project.git('push', '--quiet', '--set-upstream', 'origin', 'main')
  world.git(world.root, 'clone', '--quiet', origin, theirs)
  const git = (...args: string[]) => world.git(theirs, ...args)
  const goTo = (branch: string) => {
    git('fetch', '--quiet', '--prune')
    git('checkout', '--quiet', '-B', branch, `origin/${branch}`)
  }
  const colleague = {
    git,
    push(written: Record<string, string>, branch = 'main') {
      goTo(branch)
      const commit = world.commit(theirs, written, 'Theirs')
      git('push', '--quiet', 'origin', branch)
      return commit
    },
    /** As the forge's button does. */
    squash(branch: string | null) {
      goTo('main')
      git('merge', '--quiet', '--squash', `origin/${branch}`)
      git('commit', '--quiet', '--message', 'Squashed')
      git('push', '--quiet', 'origin', 'main', `:${branch}`)
    },
  }
  return {
    ...project,
    origin,
    colleague,
    onOrigin: (...args: string[]) => world.git(origin, ...args),
    fetch: async () => (await engine.call('projects.fetch', { id: project.projectId })).project.upstream,
    conflicts: async () => (await engine.call('conflicts.list', { projectId: project.projectId })).conflicts,
  }
}
