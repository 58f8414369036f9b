import { describeLimit } from '@shared/budget-text'
import { Emitter } from '@shared/emitter'
import { MusterError, messageOf } from '@shared/errors'
import type { Session } from '@shared/model'
import type { Catalogue } from '../../providers/catalogue'
import { applyProfile } from '../../providers/profiles'
import type { Provider } from '../../providers/provider'
import type { TaskContext } from '../../tasks/context'
import type { ProjectConfigs } from '../../tasks/setup/project-config'
import type { Clock } from '../clock'
import type { Agent } from '../starts'
import { accountOf } from './account'
import type { Accounts } from './accounts'
import { standInFor } from './stand-in'
import type { Choice, Launcher } from './stand-in'

/** An agent that is to work in a project. */
export interface Wish {
  projectId: string
  choice: Choice
  home?: string
  /** The agent that the task was meant for before it was handed over, which can take it back. */
  former?: string
}

/** `limit` and `text` are as `describeLimit` gives them, and as whole sentences. */
export type Outlook =
  | { way: 'free' }
  | { way: 'stand-in'; agent: Agent; limit: string }
  | { way: 'wait'; text: string }

type StandIn = { name: string } & ({ params: Choice; account: string } | { problem: string })

interface Found {
  account?: string
  standIns: StandIn[]
}

/** Tells whether an agent can work now, who could in its place, or else why it has to wait. */
export class Outlooks {
  readonly changed = new Emitter()
  /** Thousands of queued tasks share a few of these, and their stages cannot wait for the disk. */
  private readonly known = new Map<string, { wish: Wish; found?: Found }>()

  constructor(
    private readonly context: TaskContext,
    private readonly parts: {
      accounts: Accounts
      catalogue: Catalogue
      configs: ProjectConfigs
      clock: Clock
    },
  ) {}

  /** Nothing while it is being found out. `changed` follows. */
  of(wish: Wish): Outlook | undefined {
    if (this.parts.accounts.areAllFree) return { way: 'free' }
    const entry = this.known.get(JSON.stringify(wish))
    if (!entry) void this.look(wish)
    return entry?.found && this.judge(entry.found)
  }

  async afresh(wish: Wish): Promise<Outlook> {
    return this.parts.accounts.areAllFree ? { way: 'free' } : this.judge(await this.look(wish))
  }

  /** Call when the limits, the settings or a project's file have changed. */
  reconsider(): void {
    if (this.parts.accounts.areAllFree) this.known.clear()
    for (const { wish } of this.known.values()) void this.look(wish)
  }

  wishOf({ id, projectId = '', taskId = '', guest, ...session }: Session): Wish {
    const { store, sessions } = this.context
    const { profile, mode, model, reasoning, permissions, beforePlan } = session
    const { program, args, home } = sessions.runs.recipes.get(id) ?? {}
    const launch = guest
      ? { provider: guest.provider }
      : { provider: session.provider, profile, args, command: program ? [program] : undefined }
    const first =
      store.tasks.find(taskId)?.agentName ?? store.sessions.of(taskId).find(({ limit }) => limit)?.name
    return {
      projectId,
      choice: { ...launch, mode, model, reasoning, permissions, beforePlan },
      home,
      former: first === session.name ? undefined : first,
    }
  }

  async accountOf({ choice, home }: Pick<Wish, 'choice' | 'home'>): Promise<string> {
    const { provider, profile } = this.launcherOf(choice)
    return accountOf(provider, {
      userEnv: (await this.context.processes.environment()).env,
      profileEnv: profile && applyProfile({ ...profile, permissions: undefined }, provider).env,
      home,
      program: choice.command?.[0],
    })
  }

  private judge({ account = '', standIns }: Found): Outlook {
    const { accounts, clock } = this.parts
    const own = accounts.limitOn(account)
    if (!own) return { way: 'free' }
    const limit = describeLimit(own, clock.now())
    const obstacles = new Map<string, string>()
    for (const standIn of standIns) {
      const { name } = standIn
      if ('problem' in standIn) obstacles.set(name, `${name} cannot take over. ${standIn.problem}`)
      else if (standIn.account === account) {
        if (name !== own.name) obstacles.set(name, `${name} has the same account.`)
      } else {
        const other = accounts.limitOn(standIn.account)
        if (!other) return { way: 'stand-in', agent: { name, params: standIn.params }, limit }
        obstacles.set(name, `${describeLimit({ ...other, name }, clock.now())}.`)
      }
    }
    return { way: 'wait', text: [`${limit}.`, ...obstacles.values()].join(' ') }
  }

  private async look(wish: Wish): Promise<Found> {
    const key = JSON.stringify(wish)
    const entry = { wish, found: this.known.get(key)?.found }
    this.known.set(key, entry)
    const [account, standIns] = await Promise.all([
      // Its profile has gone, which its start will say.
      this.accountOf(wish).catch(() => undefined),
      this.standInsFor(wish).catch(() => []),
    ])
    const found = (entry.found = { account, standIns })
    if (this.known.get(key) === entry) this.changed.emit()
    return found
  }

  private async standInsFor(wish: Wish): Promise<StandIn[]> {
    const { config, isTrusted } = this.parts.configs.read(wish.projectId)
    const { fallback } = config
    if (!fallback) return []
    if (!isTrusted) return [{ name: fallback, problem: 'muster.json is not trusted in its present form.' }]
    return Promise.all(
      [fallback, wish.former ?? []].flat().map(async (given): Promise<StandIn> => {
        let name = given
        try {
          const to = this.launcherNamed(given)
          name = to.profile?.name ?? to.provider.name
          const params = standInFor(wish.choice, this.launcherOf(wish.choice), to)
          return {
            name,
            params: await this.usable(wish, params),
            account: await this.accountOf({ choice: params }),
          }
        } catch (error) {
          return { name, problem: messageOf(error) }
        }
      }),
    )
  }

  /** In the task's own mode if it can be, or else in the other. */
  private async usable({ projectId }: Wish, wanted: Choice): Promise<Choice> {
    const { store, sessions } = this.context
    const check = async (params: Choice): Promise<Choice> => {
      const { name, takesNoPrompt } = await sessions.locate({
        ...params,
        cwd: store.projects.get(projectId).path,
      })
      if (takesNoPrompt && params.mode !== 'chat')
        throw new MusterError('unsupported', `${name} cannot be started with a prompt.`)
      return params
    }
    return check(wanted).catch((error: unknown) =>
      check({ ...wanted, mode: wanted.mode === 'chat' ? 'terminal' : 'chat' }).catch(() =>
        Promise.reject(error as Error),
      ),
    )
  }

  private launcherOf({ provider, profile: name }: Choice): Launcher & { provider: Provider } {
    const { catalogue } = this.parts
    const profile = name === undefined ? undefined : catalogue.profile(name)
    return { provider: catalogue.get(provider ?? profile?.provider ?? ''), profile }
  }

  private launcherNamed(given: string): Launcher {
    const isIt = (name: string): boolean => name.toLowerCase() === given.trim().toLowerCase()
    const profile = this.context.settings().profiles.find(({ name }) => isIt(name))
    const provider = this.parts.catalogue
      .all()
      .find(
        ({ id, name, kind }) =>
          kind === 'agent' && (profile ? id === profile.provider : isIt(id) || isIt(name)),
      )
    if (!provider)
      throw new MusterError('not_found', 'No agent, and no launch profile of one, has that name.')
    return { provider, profile, usualArgs: this.parts.catalogue.configuredArgs(provider) }
  }
}
