import { closeSync, openSync, rmSync, writeFileSync } from 'node:fs'
import type { DatabaseSync } from 'node:sqlite'
import type { Result } from '@shared/contract'
import { messageOf } from '@shared/errors'
import type { Hit, MessagePage, Transcript, TranscriptChange, TranscriptMessage } from '@shared/transcripts'
import { moveFile } from '../store/files'
import { Describer } from './describe'
import { Brief, markdownHeading, markdownOf } from './documents'
import type { Briefing } from './documents'
import { Follower } from './follower'
import { openIndexToRead } from './index/database'
import { indexedAs, search, spentSince, tokensOf } from './index/queries'
import type { Conversation } from './index/queries'
import { snippetOf, termsOf } from './index/words'
import { Window } from './messages'
import { projectFinder } from './places'
import type { Places } from './places'
import { Reading } from './reading'
import type { Known } from './reading'
import { formatOf, listStored } from './stored'
import type { Home, Stored } from './stored'
import { TokenCounts } from './token-counts'

const MOST_PROBLEMS = 20

export interface Scope extends Places {
  homes: Home[]
}

export interface Wanted extends Scope {
  id: string
}

/** Everything that reads stored conversations for a client. It runs in a worker, so that no file can stall the engine. */
export class Library {
  private readonly describer = new Describer((stored) => this.fromIndex((index) => indexedAs(index, stored)))
  private readonly tokenCounts = new TokenCounts(this.describer)
  private readonly followers = new Map<string, Follower | undefined>()
  private index: DatabaseSync | undefined

  constructor(
    private readonly indexPath: string,
    private readonly notify: (subscription: string, change: TranscriptChange) => void,
  ) {}

  async discover(
    query: Scope & { workspaces?: string[]; cursor?: string; limit: number },
  ): Promise<Result<'transcripts.discover'>> {
    const { workspaces, cursor, limit } = query
    const { stored, problems } = listStored(query.homes)
    const [, time, key = ''] = /^(\d+) (.*)$/s.exec(cursor ?? '') ?? []
    const isAfterCursor = (one: Stored): boolean =>
      !time || one.updatedAt < Number(time) || (one.updatedAt === Number(time) && one.key > key)
    const projectOf = projectFinder(query)
    const found = new Map<string, Transcript>()
    let nextCursor: string | undefined
    let last: Stored | undefined

    for (const one of stored.filter(
      (candidate) => candidate.about.parentId === undefined && isAfterCursor(candidate),
    )) {
      const known = await this.describer
        .known(one)
        .catch((error: unknown) => void problems.push(`Could not read ${one.path}: ${messageOf(error)}`))
      const transcript = known && this.describer.describe(one, known, projectOf)
      if (
        !transcript ||
        (workspaces && !workspaces.includes(transcript.cwd) && !workspaces.includes(transcript.project))
      )
        continue
      if (found.size >= limit) {
        nextCursor = `${last?.updatedAt} ${last?.key}`
        break
      }
      // One conversation can be in two files for a while.
      const name = JSON.stringify(transcript.locator)
      if (!found.has(name)) found.set(name, this.withTokens(transcript))
      last = one
    }
    return { transcripts: [...found.values()], nextCursor, problems: problems.slice(0, MOST_PROBLEMS) }
  }

  async get(wanted: Wanted): Promise<Transcript & { path: string }> {
    const { stored, known } = await this.describer.find(wanted.homes, wanted.id)
    return { ...this.withTokens(this.summary(stored, known, wanted)), path: stored.path }
  }

  async follow({ homes, id, subscription }: Wanted & { subscription: string }): Promise<void> {
    const find = async (): Promise<Stored> => (await this.describer.find(homes, id)).stored
    this.followers.set(subscription, undefined)
    const stored = await find()
    if (this.followers.has(subscription))
      this.followers.set(
        subscription,
        new Follower(stored, find, (change) => this.notify(subscription, change)),
      )
  }

  resend(subscription: string): void {
    this.followers.get(subscription)?.resend()
  }

  unfollow(subscription: string): void {
    this.followers.get(subscription)?.close()
    this.followers.delete(subscription)
  }

  /** A page that starts at `from`, or else one that ends just `before`. */
  async read(wanted: Wanted & { from?: number; before?: number }): Promise<MessagePage> {
    const { from, before = Infinity } = wanted
    const start = (): { window: Window; count: number } => ({
      window: Object.assign(new Window(), { count: from ?? 0 }),
      count: 0,
    })
    let state = start()
    const isOver = (): boolean => (from === undefined ? state.count >= before : state.window.isFull)
    const message = (one: TranscriptMessage): void => {
      if (!isOver() && state.count++ >= (from ?? 0)) state.window.add(one)
    }
    await this.readAll(wanted, { message, restart: () => (state = start()) }, isOver)
    return state.window.page()
  }

  async brief(wanted: Wanted & { goalLength?: number }): Promise<Briefing> {
    let brief = new Brief(wanted.goalLength)
    await this.readAll(wanted, {
      message: (message) => brief.add(message),
      restart: () => (brief = new Brief(wanted.goalLength)),
    })
    return brief.result()
  }

  /** The titles of its tool calls, each once. */
  async toolsUsed(wanted: Wanted): Promise<string[]> {
    const titles = new Set<string>()
    await this.readAll(wanted, {
      message: ({ role, text }) => role === 'tool_call' && titles.add(text),
    })
    return [...titles]
  }

  tokensSince({ homes, id, since }: Wanted & { since: number }): Promise<number> {
    return this.tokenCounts.since(homes, id, since)
  }

  /** Writes the conversation as Markdown, in one step. */
  async export(wanted: Wanted & { path: string }): Promise<void> {
    const heading = markdownHeading(await this.get(wanted))
    const temporary = `${wanted.path}.${process.pid}.tmp`
    let fd = openSync(temporary, 'w', 0o600)
    let previous: string | undefined
    try {
      writeFileSync(fd, heading)
      await this.readAll(wanted, {
        message(message) {
          writeFileSync(fd, markdownOf(message, previous))
          previous = message.role
        },
        restart() {
          closeSync(fd)
          fd = openSync(temporary, 'w')
          writeFileSync(fd, heading)
        },
      })
      moveFile(temporary, wanted.path)
    } finally {
      closeSync(fd)
      rmSync(temporary, { force: true })
    }
  }

  /** The error that it ends in, if it does, and when the limits that it has used up reset. */
  async lastFailure(wanted: Wanted): Promise<{ text?: string; resetsAt?: number }> {
    let text: string | undefined
    const resets = new Map<number, number>()
    await this.readAll(wanted, {
      message: (message) =>
        (text = message.role !== 'system' ? undefined : message.isError ? message.text : text),
      limit: ({ windowMinutes, usedPercent, resetsAt = 0 }) =>
        void resets.set(windowMinutes, usedPercent >= 100 ? resetsAt : 0),
    })
    return { text, resetsAt: Math.max(0, ...resets.values()) || undefined }
  }

  /** The start of what the agent said last. `isLast` is false if the user or a tool has spoken since. */
  async lastReply(wanted: Wanted): Promise<{ text?: string; isLast: boolean }> {
    const reply: { text?: string; isLast: boolean } = { isLast: false }
    await this.readAll(wanted, {
      message({ role, text }) {
        if (role === 'assistant' && text.trim())
          Object.assign(reply, { text: text.slice(0, 2000), isLast: true })
        if (role === 'user' || role === 'tool') reply.isLast = false
      },
    })
    return reply
  }

  /** What tools have printed since the user last spoke. A long output gives its start and its end. */
  async lastOutputs(wanted: Wanted): Promise<string[]> {
    let outputs: string[] = []
    await this.readAll(wanted, {
      message({ role, text }) {
        if (role === 'user') outputs = []
        if (role === 'tool')
          outputs.push(text.length > 8000 ? `${text.slice(0, 4000)}\n${text.slice(-4000)}` : text)
      },
    })
    return outputs
  }

  search({
    query,
    limit,
    workspaces,
    providers,
    ...scope
  }: Scope & { query: string; limit: number; workspaces?: string[]; providers?: string[] }): Hit[] {
    const terms = termsOf(query)
    const projectOf = projectFinder(scope)
    const passes = ({ stored, known: { cwd = '' } }: Conversation): boolean =>
      (!providers || providers.includes(stored.home.provider)) &&
      (!workspaces || workspaces.includes(cwd) || workspaces.includes(projectOf(cwd)))
    const filter = workspaces || providers ? passes : undefined
    return (this.fromIndex((index) => search(index, terms, limit, filter), true) ?? []).flatMap(
      ({ stored, known, text, ...place }) => {
        const transcript = this.describer.describe(stored, { firstPrompt: '', ...known }, projectOf)
        return transcript ? { ...transcript, ...place, ...snippetOf(text, terms) } : []
      },
    )
  }

  spending({ since, timeZone, ...scope }: Scope & { since: number; timeZone?: string }): ReturnType<
    typeof spentSince
  > & {
    projects: Record<string, string>
  } {
    const { spent = [], limits = [] } =
      this.fromIndex((index) => spentSince(index, since, timeZone), true) ?? {}
    const projectOf = projectFinder(scope)
    return { spent, limits, projects: Object.fromEntries(spent.map(({ cwd }) => [cwd, projectOf(cwd)])) }
  }

  closeIndex(): void {
    this.index?.close()
    this.index = undefined
  }

  private summary(stored: Stored, known: Known, scope: Scope): Transcript {
    return this.describer.describe(
      stored,
      { ...known, parentId: undefined, firstPrompt: known.firstPrompt ?? '' },
      projectFinder(scope),
    ) as Transcript
  }

  private withTokens(transcript: Transcript): Transcript {
    return {
      ...transcript,
      tokens: this.fromIndex((index) => tokensOf(index, transcript.locator.provider, transcript.locator.id)),
    }
  }

  private async readAll(
    { homes, id }: Wanted,
    listener: ConstructorParameters<typeof Reading>[1],
    isOver?: () => boolean,
  ): Promise<void> {
    const { stored } = await this.describer.find(homes, id)
    // What comes later in a format that rewrites can change what came before.
    await new Reading(stored, listener).advance(formatOf(stored.home.provider).rewrites ? undefined : isOver)
  }

  /** A listing does without an index that is damaged. A search cannot. */
  private fromIndex<Value>(query: (index: DatabaseSync) => Value, isNeeded = false): Value | undefined {
    this.index ??= openIndexToRead(this.indexPath)
    try {
      return this.index && query(this.index)
    } catch (error) {
      this.closeIndex()
      if (isNeeded)
        throw new Error(
          `The search index could not be read (${messageOf(error)}). Delete it in the settings, and it is built again.`,
        )
      return undefined
    }
  }
}
