import type { Params } from '@shared/contract'
import { installStub } from '../agents'
import { TestEngine } from '../engine'
import type { ModelServer } from '../model-server'
import { projectIn } from '../projects'
import { until } from '../until'
import { startChat, taskReaches } from '../work'
import type { World } from '../world'
import type { Check } from './hosted'
import type { MockGitHub } from './mock'

export const PASSED: Check = { name: 'test', conclusion: 'SUCCESS' }
/** The scripted model obeys the log. */
export const failing = (log: string, name = 'test'): Check => ({ name, conclusion: 'FAILURE', log })

/** A task that has changed `a` and opened its pull request, in a repository that `maintainer` may write to. */
export async function loopIn(
  { world, model, github }: { world: World; model: ModelServer; github: MockGitHub },
  more: Partial<Params<'tasks.start'>> = {},
) {
  world.env.MUSTER_GITHUB_POLL_MS ??= '100'
  installStub(world, model)
  const engine = await TestEngine.start(world)
  const project = await projectIn(engine, world, { a: 'one\n' })
  const origin = github.publish(project.repository)
  origin.access.set('maintainer', 'write')
  const request = { title: 'Change', finish: 'pull-request', ...more } as const
  const { id } = await startChat(engine, project.projectId, '[[shell echo two > a]]', request)
  const task = await taskReaches(engine, id, { isFinished: true })
  const pull = origin.pull(1)
  return {
    ...project,
    engine,
    origin,
    pull,
    id,
    path: task.path,
    /** Those that the loop has sent. */
    prompts: () => model.turns.flatMap(({ prompt }) => (prompt?.includes('Muster commits') ? prompt : [])),
    /** Waits until the pull request has this file. */
    pushed: (name: string, by: TestEngine = engine) =>
      until(
        () => origin.git('ls-tree', pull.head, '--', name),
        () => `${name}: ${by.latest(task)?.reason}\n${by.stderr}`,
      ),
  }
}
