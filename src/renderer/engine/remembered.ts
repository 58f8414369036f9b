// An outline of each host's work is kept here, so that it is listed, and keeps its layout and drafts, until the host answers.
import { create } from 'zustand'
import type { Project, Session, Task } from '@shared/model'
import { heldTask } from './older-tasks'
import type { TaskWithoutStage } from './older-tasks'
import { persist } from './persist'
import { hostNames } from './selectors'
import { LOCAL, useEngine } from './store'
import type { EngineState, Held } from './store'

interface Outline {
  projects: Held<Project>[]
  tasks: Held<TaskWithoutStage>[]
  sessions: Held<Session>[]
}

const useOutline = create<Outline>(() => ({ projects: [], tasks: [], sessions: [] }))

const remote = <Entity>(held: Record<string, Held<Entity>>): Held<Entity>[] =>
  Object.values(held).filter(({ host }) => host !== LOCAL)

function outlineOfTask(task: Held<Task>): Held<TaskWithoutStage> {
  const { id, host, projectId, parentId, title, path, branch, base, origin, pinned, archived, createdAt } =
    task
  return {
    id,
    host,
    projectId,
    parentId,
    title,
    path,
    branch,
    base,
    origin,
    pinned,
    archived,
    createdAt,
    when: task.when,
    warnings: [],
  }
}

function outlineOfSession(session: Held<Session>): Held<Session> {
  const { id, host, projectId, taskId, provider, mode, name, cwd, role, createdAt } = session
  const named = { id, host, projectId, taskId, provider, mode, name, cwd, role, createdAt }
  return { ...named, state: 'unknown', wish: 'running', evidence: 'none', since: createdAt, unread: false }
}

/** Compared with this, and not with the store, which another window may have filled in another order. */
let noted: string[] | undefined
const texts = new WeakMap<object, string>()

/** An entity is replaced when it changes, so most are outlined only once. */
const textsOf = <Entity extends object>(all: Entity[], outline: (one: Entity) => unknown): string[] =>
  all.map((one) => {
    const text = texts.get(one) ?? JSON.stringify(outline(one))
    texts.set(one, text)
    return text
  })

/** It holds nothing that changes with a turn, and so is seldom saved. */
function note(state: EngineState): void {
  const [projects, sessions] = [remote(state.projects), remote(state.sessions)]
  const tasks = remote(state.tasks).filter(({ archived }) => !archived)
  const now = [
    ...textsOf(projects, (project) => project),
    ...textsOf(tasks, outlineOfTask),
    ...textsOf(sessions, outlineOfSession),
  ]
  if (now.length !== noted?.length || now.some((text, index) => text !== noted?.[index]))
    useOutline.setState({
      projects,
      tasks: tasks.map(outlineOfTask),
      sessions: sessions.map(outlineOfSession),
    })
  noted = now
}

export async function recallHosts(): Promise<void> {
  await persist('hosts.outline', useOutline)
  const { hosts, projects, tasks, sessions } = useEngine.getState()
  const unheard = hostNames().filter((host) => !hosts[host])
  const recall = <Entity extends { id: string }>(all: Held<Entity>[]): Record<string, Held<Entity>> =>
    Object.fromEntries(
      all.filter(({ host }) => unheard.includes(host)).map((one) => [one.id, { ...one, isStale: true }]),
    )
  const outline = useOutline.getState()
  useEngine.setState({
    projects: { ...projects, ...recall(outline.projects) },
    tasks: { ...tasks, ...recall(outline.tasks.map((task) => heldTask(task, task.host))) },
    sessions: { ...sessions, ...recall(outline.sessions) },
  })
}

export async function rememberHosts(): Promise<void> {
  await recallHosts()
  note(useEngine.getState())
  useEngine.subscribe(note)
}
