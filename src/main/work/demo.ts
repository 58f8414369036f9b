import { existsSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import type { Project } from '@shared/model'
import { commitTree } from '../git/commit-tree'
import { DEMO } from '../providers/index'
import { replaceFile } from '../store/files'
import type { TaskContext } from '../tasks/context'
import type { Projects } from '../tasks/lifecycle/projects'
import type { ProjectConfigs } from '../tasks/setup/project-config'
import type { Planning } from './backlog/planning'
import type { Starts } from './starts'

/** It needs nothing but git. */
const CHECK = 'git diff --check HEAD~1'
/** Its tasks land without the user's identity, key or hooks. */
const GIT_SETTINGS = {
  'user.name': 'Demo agent',
  'user.email': 'demo@localhost',
  'commit.gpgSign': 'false',
  'core.hooksPath': '.git/hooks',
}

interface Parts {
  projects: Projects
  configs: ProjectConfigs
  starts: Starts
  planning: Planning
}

async function makeRepository({ git }: TaskContext, path: string): Promise<void> {
  mkdirSync(path, { recursive: true })
  await git(path, ['init', '--quiet', '--initial-branch=main', '--template='])
  for (const [name, content] of Object.entries(DEMO.files)) replaceFile(join(path, name), content, 0o644)
  await git(path, ['add', '--force', '--all'])
  const commit = await commitTree(git, path, (await git(path, ['write-tree'])).text, 'Start the shop')
  await git(path, ['update-ref', 'HEAD', commit])
}

async function queueBacklog(
  { store, git }: TaskContext,
  { configs, planning }: Parts,
  { id: projectId, path }: Project,
): Promise<void> {
  for (const setting of Object.entries(GIT_SETTINGS)) await git(path, ['config', ...setting])
  if (!configs.read(projectId).kept) configs.edit(projectId, { check: CHECK }, true)
  const idOf = (title: string): string | undefined =>
    store.tasks.of(projectId).findLast((task) => task.title === title)?.id
  for (const { prompt, after } of DEMO.backlog)
    if (!idOf(prompt))
      await planning.start({
        projectId,
        prompt,
        provider: DEMO.provider,
        when: 'queued',
        after: after.flatMap((title) => idOf(title) ?? []),
        finish: 'land',
      })
}

/** A scratch repository with three tasks and a backlog, run by the bundled scripted agent. Tasks that are already there are kept. */
export async function startDemo(context: TaskContext, parts: Parts): Promise<Project> {
  const { store, sessions, demoFolder } = context
  const { projects, starts } = parts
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
  await queueBacklog(context, parts, project)
  return project
}
