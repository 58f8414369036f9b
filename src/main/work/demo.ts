import { existsSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import type { Project } from '@shared/model'
import { commitTree } from '../git/commit-tree'
import { DEMO } from '../providers/index'
import { replaceFile } from '../store/files'
import type { TaskContext } from '../tasks/context'
import type { Projects } from '../tasks/lifecycle/projects'
import type { Starts } from './starts'

async function makeRepository({ git }: TaskContext, path: string): Promise<void> {
  mkdirSync(path, { recursive: true })
  await git(path, ['init', '--quiet', '--initial-branch=main', '--template='])
  for (const [name, content] of Object.entries(DEMO.files)) replaceFile(join(path, name), content, 0o644)
  await git(path, ['add', '--force', '--all'])
  const commit = await commitTree(git, path, (await git(path, ['write-tree'])).text, 'Start the shop')
  await git(path, ['update-ref', 'HEAD', commit])
}

/** A scratch repository with three tasks, run by the bundled scripted agent. Tasks that are already there are kept. */
export async function startDemo(context: TaskContext, projects: Projects, starts: Starts): Promise<Project> {
  const { store, sessions, demoFolder } = context
  const path = join(demoFolder, 'demo-shop')
  if (!existsSync(join(path, '.git', 'refs', 'heads', 'main'))) await makeRepository(context, path)
  const project = store.projects.update((await projects.add(path)).id, { isDemo: true })

  for (const title of DEMO.prompts) {
    const agent = { provider: DEMO.provider, prompt: title }
    const existing = store.tasks
      .of(project.id)
      .find((task) => task.title === title && task.lifecycle.state === 'active')
    if (!existing) await (await starts.start({ projectId: project.id, title, ...agent })).settled
    else if (store.sessions.of(existing.id).every(({ state }) => state === 'exited'))
      await sessions.create({ ...agent, taskId: existing.id })
  }
  return project
}
