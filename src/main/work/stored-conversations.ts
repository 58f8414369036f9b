import { dirname } from 'node:path'
import type { Params, Result } from '@shared/contract'
import { MusterError } from '@shared/errors'
import type { Task } from '@shared/model'
import type { Locator, Transcript } from '@shared/transcripts'
import { findRepository } from '../git/rev-parse'
import type { Catalogue } from '../providers/catalogue'
import { isFolder } from '../store/files'
import { expandHome } from '../store/home'
import { repositoryOf } from '../transcripts/describe'
import type { Runtimes } from '../transcripts/runtimes'
import { formatOf } from '../transcripts/stored'
import type { Transcripts } from '../transcripts/transcripts'
import type { TaskContext } from '../tasks/context'
import type { TaskCreation } from '../tasks/lifecycle/creation'
import { KeyedQueue } from '../tasks/keyed-queue'
import type { Projects } from '../tasks/lifecycle/projects'
import { withChangedFiles } from './changed-files'
import type { TaskSetup } from './setup'

/** An agent that leaves no receipt may still be sitting at its prompt for this long after its last word. */
const RECENT_MS = 30 * 60_000

interface Parts {
  transcripts: Transcripts
  runtimes: Runtimes
  catalogue: Catalogue
  projects: Projects
  creation: TaskCreation
  setup: TaskSetup
  reviewsFolder: string
}

/** Takes a stored conversation up in a task: resumed, forked, or handed to another agent. */
export class StoredConversations {
  private readonly queue = new KeyedQueue()

  constructor(
    private readonly context: TaskContext,
    private readonly parts: Parts,
  ) {}

  async inspect(locator: Locator): Promise<Result<'transcripts.get'>> {
    const { transcripts, runtimes } = this.parts
    const { path: _, ...transcript } = await transcripts.get(locator)
    const { provider, id } = locator
    const runtime = await runtimes.findNow((await transcripts.wanted(locator)).homes, provider, id)
    const { forks = [], receipts } = formatOf(provider)
    // One of our sessions that ended after the last write was its last writer.
    const wasOurs = this.context.store.sessions
      .all()
      .some(
        ({ conversationId, state, since }) =>
          conversationId === id && state === 'exited' && since >= transcript.updatedAt - 2000,
      )
    const mayBeLive =
      !runtime && !receipts?.areComplete && !wasOurs && Date.now() - transcript.updatedAt < RECENT_MS
    return {
      transcript,
      state: runtime?.state ?? 'persisted',
      sessionId: runtime?.sessionId,
      mayBeLive,
      forksIn: forks,
      homeless: this.whyHomeless(transcript)?.reason,
      canHaveNewTask: isFolder(transcript.project) && repositoryOf(transcript.project) !== undefined,
    }
  }

  /** One at a time, so that two calls cannot both find it free. */
  resume(request: Params<'transcripts.resume'>): Promise<Result<'transcripts.resume'>> {
    return this.queue.run(request.locator.id, () => this.resumeNow(request))
  }

  /** The task that works in a conversation's folder, or a new one. Its project is added, and the task made, if need be. */
  async taskOf(transcript: Transcript, isNew = false): Promise<Task> {
    if (isNew) return this.newTaskFor(transcript)
    const { store, git } = this.context
    const { cwd, project: root, title } = transcript
    const homeless = this.whyHomeless(transcript)
    if (homeless) throw new MusterError(homeless.kind, `${homeless.reason} Choose another task for it.`)
    const known = store.tasks.all().findLast(({ path }) => path === cwd)
    if (known && !known.archived && (known.worktree || known.title === title)) return known

    const { projects, creation } = this.parts
    const isWorktreeRoot = cwd !== root && isFolder(root) && (await findRepository(git, cwd))?.prefix === ''
    const project = await projects.add(isWorktreeRoot ? root : cwd)
    return creation.create({
      projectId: project.id,
      title,
      ...(isWorktreeRoot ? { worktree: cwd } : { inPlace: true }),
    })
  }

  /** The first prompt for an agent that takes a conversation over. */
  async brief(locator: Locator): Promise<string> {
    const { transcripts } = this.parts
    const [{ cwd }, briefing] = await Promise.all([
      transcripts.get(locator),
      transcripts.wanted(locator).then((wanted) => transcripts.library.call('brief', wanted)),
    ])
    return withChangedFiles(this.context, cwd, briefing)
  }

  private whyHomeless({ cwd }: Transcript): { kind: 'conflict' | 'not_found'; reason: string } | undefined {
    const known = this.context.store.tasks.all().findLast(({ path }) => path === cwd)
    if (known?.archived && known.worktree)
      return {
        kind: 'conflict',
        reason: `Its task, "${known.title}", is archived, and would have to be restored.`,
      }
    if (dirname(cwd) === this.parts.reviewsFolder)
      return { kind: 'not_found', reason: 'It was a review, held in a copy that is not kept.' }
    return isFolder(cwd)
      ? undefined
      : { kind: 'not_found', reason: `Its folder, ${cwd || 'which is not known'}, no longer exists.` }
  }

  private async newTaskFor({ project: root, title }: Transcript): Promise<Task> {
    const { projects, creation, setup } = this.parts
    const { id: projectId } = await projects.add(root)
    return setup.start((await creation.create({ projectId, title })).id)
  }

  private async resumeNow({
    locator,
    fork,
    taskId,
    newTask,
    mode = 'terminal',
    prompt,
  }: Params<'transcripts.resume'>): Promise<Result<'transcripts.resume'>> {
    const { store, sessions, settings } = this.context
    const { transcript, state, sessionId, mayBeLive, forksIn, homeless } = await this.inspect(locator)
    const provider = this.parts.catalogue.get(locator.provider)
    const chosen = taskId === undefined ? undefined : store.tasks.get(taskId)
    const isElsewhere = chosen ? chosen.path !== transcript.cwd : Boolean(newTask)
    if (sessionId && !fork && !isElsewhere) {
      if (prompt?.trim()) await sessions.prompt(sessionId, prompt)
      return { session: store.sessions.get(sessionId), forked: false }
    }

    const forks = fork ?? (state !== 'persisted' || mayBeLive || isElsewhere)
    if (!forks && state !== 'persisted')
      throw new MusterError(
        'conflict',
        'That conversation is open elsewhere, and two agents must not write to it. Fork it instead.',
      )
    if (!forks && isElsewhere)
      throw new MusterError(
        'invalid',
        'A conversation resumes in its own folder. Fork it to use another task.',
      )
    if (forks && !forksIn.includes(mode)) {
      const advice =
        mayBeLive && !fork
          ? 'It was written recently and may still be open; if it is not, resume it without forking.'
          : 'Hand it off instead.'
      throw new MusterError(
        'unsupported',
        `${provider.name} cannot fork a conversation${forksIn.length > 0 ? ` in ${mode} mode` : ''}. ${advice}`,
      )
    }
    await this.parts.catalogue.locate(provider)

    const own = store.sessions
      .all()
      .findLast((session) => session.conversationId === locator.id && session.provider === provider.id)
    if (own && !forks && own.mode === mode && !prompt && !homeless)
      return { session: await sessions.resume(own.id), forked: false }
    const task = chosen ?? (await this.taskOf(transcript, newTask))
    const { home } = transcript.locator
    const format = formatOf(provider.id)
    // A profile that has this home also has the rest of its account's settings.
    const profile =
      home &&
      settings().profiles.find(
        (candidate) =>
          candidate.provider === provider.id &&
          candidate.env &&
          expandHome(format.home(candidate.env)) === home,
      )
    const session = await sessions.create(
      { provider: provider.id, profile: profile ? profile.name : undefined, taskId: task.id, mode, prompt },
      { [forks ? 'fork' : 'resume']: locator.id, home },
    )
    return { session, forked: forks }
  }
}
