import { randomUUID } from 'node:crypto'
import type { Params, Result } from '@shared/contract'
import type { Lifetime } from '@shared/emitter'
import { MusterError } from '@shared/errors'
import type { Task } from '@shared/model'
import { numbered } from '@shared/numbered'
import { oneLine } from '@shared/text'
import type { Catalogue } from '../providers/catalogue'
import { agentsOf } from '../tasks/checkout'
import type { TaskContext } from '../tasks/context'
import { titleFromPrompt } from '../tasks/lifecycle/naming'
import type { Looks } from '../tasks/review/looks'
import type { Transcripts } from '../transcripts/transcripts'
import type { Checks } from './checks'
import type { Starts } from './starts'

const TITLE_LENGTH = 60

interface Parts {
  starts: Starts
  checks: Checks
  looks: Looks
  catalogue: Catalogue
  transcripts: Transcripts
}

/** One prompt, tried by several agents or models, each in a task of its own. */
export class Races {
  constructor(
    private readonly context: TaskContext,
    private readonly parts: Parts,
    lifetime: Lifetime,
  ) {
    const { store, sessions } = context
    // An entrant is checked whenever its agent has finished a turn.
    lifetime.own(
      sessions.runs.turnEnded.on(({ taskId = '', outcome }) => {
        const { raceId, projectId = '' } = store.tasks.find(taskId) ?? {}
        const isRacing =
          raceId &&
          store.tasks.of(projectId).filter((task) => task.raceId === raceId && !task.archived).length > 1
        // A project without a trusted check has nothing to show.
        if (isRacing && outcome === 'done') parts.checks.begin(taskId).catch(() => undefined)
      }),
    )
  }

  async create({ entrants, title, ...shared }: Params<'races.create'>): Promise<Result<'races.create'>> {
    const { store } = this.context
    const { starts, catalogue } = this.parts
    if (!store.projects.get(shared.projectId).isGit)
      throw new MusterError(
        'unsupported',
        'A race needs a git repository, so that each agent has a worktree.',
      )
    const { stopMark } = starts
    const raceId = randomUUID()
    const subject = oneLine(title || titleFromPrompt(shared.prompt) || 'Race', TITLE_LENGTH)
    const names: string[] = []
    const requests = entrants.map((entrant) => {
      const profile = entrant.profile === undefined ? undefined : catalogue.profile(entrant.profile)
      const provider = catalogue.get(entrant.provider ?? profile?.provider ?? '')
      if (provider.kind !== 'agent' || provider.takesNoPrompt || (entrant.mode === 'chat' && !provider.chat))
        throw new MusterError('invalid', `${provider.name} cannot be entered like that.`)
      const name = [profile?.name ?? provider.name, entrant.model].filter(Boolean).join(', ')
      names.push(numbered(name, names))
      return { ...shared, ...entrant, title: `${subject} (${names.at(-1)})` }
    })
    // All are looked for first, so that one slip starts nothing.
    for (const request of requests) await starts.checkAgent(request)
    const started = []
    for (const request of requests) started.push(await starts.start(request, { task: { raceId }, stopMark }))
    await Promise.all(started.map(({ settled }) => settled))
    return { raceId, tasks: started.map(({ task }) => store.tasks.find(task.id) ?? task) }
  }

  async compare(raceId: string): Promise<Result<'races.compare'>> {
    const { context } = this
    const { looks, transcripts } = this.parts
    const tasks = this.entrantsOf(raceId)
    const since = Math.min(...tasks.map(({ createdAt }) => createdAt))
    // Agents in a terminal tell their tokens only to their transcripts.
    const { byTask = [] } = (await transcripts.usage({ since }).catch(() => undefined)) ?? {}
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

  private entrantsOf(raceId: string): Task[] {
    const tasks = this.context.store.tasks.all().filter((task) => task.raceId === raceId)
    if (tasks.length === 0) throw new MusterError('not_found', `There is no race with the id "${raceId}".`)
    return tasks
  }
}
