import { randomUUID } from 'node:crypto'
import type { Params, Result } from '@shared/contract'
import { MusterError, messageOf } from '@shared/errors'
import type { Task } from '@shared/model'
import type { CheckRun } from '@shared/review'
import { asList, oneLine } from '@shared/text'
import type { Catalogue } from '../providers/catalogue'
import type { Transcripts } from '../transcripts/transcripts'
import { agentsOf, checkoutOf } from './checkout'
import type { TaskCreation } from './creation'
import type { Endings } from './endings'
import type { Sequel } from './files/journal'
import { ListChanged } from './files/stakes'
import { KeyedQueue } from './keyed-queue'
import type { LandingParts } from './landing/attempt'
import { runCommands } from './landing/check'
import { titleFromPrompt } from './naming'
import { placeOfTask } from './place'
import type { Looks } from './review/looks'
import type { TaskSetup } from './setup'

const TITLE_LENGTH = 60

interface Parts extends LandingParts {
  creation: TaskCreation
  setup: TaskSetup
  endings: Endings
  looks: Looks
  catalogue: Catalogue
  transcripts: Transcripts
}

/** One prompt, tried by several agents or models, each in a task of its own. */
export class Races {
  /** Keyed by project: checks of one project would fight over the machine, and could over a port. */
  private readonly checks = new KeyedQueue()
  private readonly keeping = new KeyedQueue()
  private readonly cancels = new Map<string, AbortController>()

  constructor(private readonly parts: Parts) {
    const { store } = parts.context
    for (const { id, checked } of store.tasks.all())
      if (checked?.state === 'running') store.tasks.observe(id, { checked: undefined })
    store.log.appended.on((change) => {
      if (change.type === 'task.updated' && change.task.operation) this.cancels.get(change.taskId)?.abort()
    })
  }

  async create({
    projectId,
    prompt,
    title,
    base,
    entrants,
  }: Params<'races.create'>): Promise<Result<'races.create'>> {
    const { context, creation, setup, catalogue } = this.parts
    const { store, sessions } = context
    if (!store.projects.get(projectId).isGit)
      throw new MusterError(
        'unsupported',
        'A race needs a git repository, so that each agent has a worktree.',
      )
    // All are looked for first, so that one slip starts nothing.
    const names = await Promise.all(
      entrants.map(async ({ provider: providerId, profile, model, mode }) => {
        const own = profile === undefined ? undefined : catalogue.profile(profile)
        const provider = catalogue.get(providerId ?? own?.provider ?? '')
        if (provider.kind !== 'agent' || provider.takesNoPrompt || (mode === 'chat' && !provider.chat))
          throw new MusterError('invalid', `${provider.name} cannot be entered like that.`)
        await catalogue.locate(provider)
        return [own?.name ?? provider.name, model].filter(Boolean).join(', ')
      }),
    )
    const raceId = randomUUID()
    const subject = oneLine(title || titleFromPrompt(prompt) || 'Race', TITLE_LENGTH)
    const ids: string[] = []
    for (const name of names) {
      const { id } = await creation.create({ projectId, base, title: `${subject} (${name})` })
      ids.push(store.tasks.update(id, { raceId }).id)
    }
    // Together, so that none has a head start.
    await Promise.all(
      ids.map(async (taskId, index) => {
        await setup.start(taskId)
        await sessions
          .create({ ...entrants[index], taskId, prompt })
          .catch((error: unknown) =>
            store.tasks.update(taskId, { warnings: [`Its agent did not start: ${messageOf(error)}`] }),
          )
      }),
    )
    return { raceId, tasks: ids.map((id) => store.tasks.get(id)) }
  }

  async compare(raceId: string): Promise<Result<'races.compare'>> {
    const { context, looks, transcripts } = this.parts
    const tasks = this.entrantsOf(raceId)
    const since = Math.min(...tasks.map(({ createdAt }) => createdAt))
    // Agents in a terminal tell their tokens only to their transcripts.
    const { byTask = [] } = (await transcripts.usage(since).catch(() => undefined)) ?? {}
    const entrants = await Promise.all(
      tasks.map(async (task) => {
        const session = agentsOf(context.store, task.id)[0]
        const { inputTokens = 0, outputTokens = 0 } =
          byTask.find(({ key }) => key === task.id) ?? session?.usage ?? {}
        const now = task.checked?.tree && (await looks.snapshot(task.id).catch(() => undefined))
        return {
          task,
          session,
          tokens: inputTokens + outputTokens || undefined,
          isCheckStale: Boolean(now && now.tree !== task.checked?.tree),
        }
      }),
    )
    return { entrants }
  }

  /** Archives the others. If a confirmed list has changed, it archives none. */
  async keep({ taskId, confirm = {} }: Params<'races.keep'>): Promise<Result<'races.keep'>> {
    const { store, journal } = this.parts.context
    const { raceId, title } = store.tasks.get(taskId)
    if (!raceId) throw new MusterError('conflict', `"${title}" is not in a race.`)
    return this.keeping.run(raceId, async () => {
      if (store.tasks.get(taskId).archived)
        throw new MusterError('conflict', `"${title}" is archived. Restore it first.`)
      const others = this.entrantsOf(raceId).filter((task) => task.id !== taskId && !task.archived)
      for (const task of others) await this.parts.endings.checkDropping(task, confirm[task.id])
      const sequel = { kind: 'keep', taskId, others: others.map(({ id }) => id), confirm } as const
      journal.promise(sequel)
      return this.archiveOthers(sequel)
    })
  }

  /** Finishes a Keep that was cut off. */
  async recover(): Promise<void> {
    const { store, journal } = this.parts.context
    for (const sequel of journal.promised('keep'))
      for (const problem of (await this.archiveOthers(sequel)).problems) store.notices.add(problem)
  }

  private async archiveOthers({
    taskId,
    others,
    confirm,
  }: Extract<Sequel, { kind: 'keep' }>): Promise<Result<'races.keep'>> {
    const { context, endings } = this.parts
    const result: Result<'races.keep'> = { archived: [], problems: [] }
    for (const { id, title } of others.flatMap((other) => context.store.tasks.find(other) ?? []))
      await endings
        .archive(id, confirm[id])
        // Its list has changed after all, and others may be archived by now. So it keeps everything.
        .catch((error: unknown) =>
          error instanceof ListChanged ? endings.archive(id) : Promise.reject(error as Error),
        )
        .then(
          () => result.archived.push(id),
          (error: unknown) => result.problems.push(`"${title}" was not archived: ${messageOf(error)}`),
        )
    const fulfil = (): void => context.journal.fulfil('keep', taskId)
    try {
      fulfil()
    } catch {
      // It has been answered, so the next start must not take it up again.
      const stopListening = context.store.log.recovered.on(() => (stopListening(), fulfil()))
    }
    return result
  }

  /** An entrant is checked whenever its agent comes to rest. */
  turnEnded(taskId: string): void {
    const { store } = this.parts.context
    const { raceId } = store.tasks.get(taskId)
    const isRacing = raceId && this.entrantsOf(raceId).filter(({ archived }) => !archived).length > 1
    // A project without a trusted check has nothing to show.
    if (isRacing && agentsOf(store, taskId).some(({ state }) => state === 'idle'))
      this.check(taskId).catch(() => undefined)
  }

  /** Runs the project's check in the task's own worktree. A newer run replaces one that has not finished. */
  async check(taskId: string): Promise<Task> {
    const { context, configs, looks, processes } = this.parts
    const { store } = context
    const { task } = checkoutOf(store, taskId)
    const { config, isTrusted, path, problems } = configs.read(task.projectId)
    const commands = asList(config.check)
    if (commands.length === 0)
      throw new MusterError('not_found', problems[0] ?? `${path} has no "check" command.`)
    if (!isTrusted) throw new MusterError('untrusted', `${path} has not been trusted in its present form.`)

    this.cancels.get(taskId)?.abort()
    const cancel = new AbortController()
    this.cancels.set(taskId, cancel)
    store.tasks.update(taskId, { checked: { state: 'running' } })
    let checked: CheckRun | undefined
    try {
      checked = await this.checks.run(task.projectId, async () => {
        const { tree } = await looks.snapshot(taskId)
        const { passed, output } = await runCommands(processes, commands, {
          cwd: task.path,
          env: placeOfTask(store, taskId).env,
          owner: taskId,
          signal: cancel.signal,
        })
        return cancel.signal.aborted ? undefined : { state: passed ? 'passed' : 'failed', output, tree }
      })
    } finally {
      if (this.cancels.get(taskId) === cancel && this.cancels.delete(taskId) && store.tasks.find(taskId))
        store.tasks.observe(taskId, { checked })
    }
    return store.tasks.get(taskId)
  }

  cancelChecks(): void {
    for (const cancel of this.cancels.values()) cancel.abort()
  }

  close(): void {
    this.cancelChecks()
    this.cancels.clear()
  }

  private entrantsOf(raceId: string): Task[] {
    const tasks = this.parts.context.store.tasks.all().filter((task) => task.raceId === raceId)
    if (tasks.length === 0) throw new MusterError('not_found', `There is no race with the id "${raceId}".`)
    return tasks
  }
}
