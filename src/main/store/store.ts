import { randomUUID } from 'node:crypto'
import type { DatabaseSync } from 'node:sqlite'
import { z } from 'zod'
import { Lifetime } from '@shared/emitter'
import { noticeSchema, projectSchema, sessionSchema, taskSchema } from '@shared/model'
import type { Project, Session, Task } from '@shared/model'
import { plural } from '@shared/text'
import { ChangeLog } from './change-log'
import { ChatItems } from './chat-items'
import { openDatabase } from './database'
import { Notices } from './notices'
import { salvageIfDamaged } from './salvage'
import { Records } from './records'
import type { RecordTable } from './records'
import { Table } from './table'
import { Timeline } from './timeline'

type FromLifecycle = 'archived' | 'archivedAt' | 'dropped' | 'missing'
type FromStage =
  | 'stage'
  | 'reason'
  | 'stageSince'
  | 'need'
  | 'action'
  | 'output'
  | 'sessionId'
  | 'unread'
  | 'runProblem'
  | 'isStuck'

const identitySchema = z.object({ engineId: z.string(), epoch: z.string() })

function flagsOf({ lifecycle }: Task): Pick<Task, FromLifecycle> {
  const archive = lifecycle.state === 'archived' ? lifecycle : undefined
  return {
    archived: archive !== undefined,
    archivedAt: archive?.at,
    dropped: archive?.dropped,
    missing: lifecycle.state === 'missing' || undefined,
  }
}

export class Store {
  readonly log: ChangeLog
  readonly projects: Table<Project>
  readonly tasks: Table<Task, FromLifecycle | FromStage>
  readonly sessions: Table<Session>
  readonly notices: Notices
  readonly chatItems: ChatItems
  readonly timeline: Timeline
  /** Owns the listeners that last for as long as the store is open. */
  readonly lifetime = new Lifetime()
  /** Gives a task its stage, which takes knowledge from the layers above. */
  describeTask = (task: Task): Task => task
  /** Both are made with the database, so `epoch` changes exactly when `seq` starts over. */
  readonly identity: { engineId: string; epoch: string }
  private readonly database: DatabaseSync

  constructor(path: string) {
    const damaged = salvageIfDamaged(path)
    this.database = openDatabase(path)
    this.log = new ChangeLog(this.database)
    this.projects = new Table<Project>(this.database, this.log, {
      noun: 'project',
      schema: projectSchema,
      updated: (project) => ({ type: 'project.updated', projectId: project.id, project }),
      removed: ({ id }) => ({ type: 'project.removed', projectId: id }),
    })
    this.tasks = new Table<Task, FromLifecycle | FromStage>(this.database, this.log, {
      noun: 'task',
      schema: taskSchema,
      owner: ({ projectId }) => projectId,
      derive: (task) => this.describeTask({ ...task, ...flagsOf(task) }),
      updated: (task) => ({ type: 'task.updated', projectId: task.projectId, taskId: task.id, task }),
      removed: ({ id, projectId }) => ({ type: 'task.removed', projectId, taskId: id }),
    })
    this.sessions = new Table<Session>(this.database, this.log, {
      noun: 'session',
      schema: sessionSchema,
      owner: ({ taskId }) => taskId,
      updated: (session) => ({
        type: 'session.updated',
        projectId: session.projectId,
        sessionId: session.id,
        session,
      }),
      removed: ({ id, projectId, taskId }) => ({ type: 'session.removed', projectId, taskId, sessionId: id }),
    })
    this.chatItems = new ChatItems(this.database, this.log)
    this.timeline = new Timeline(this.database, this.log)
    const meta = this.records('meta', identitySchema)
    this.identity =
      meta.get('identity') ?? meta.set('identity', { engineId: randomUUID(), epoch: randomUUID() })
    this.notices = new Notices(this.records('notices', noticeSchema), this.log)
    const unreadable = this.projects.unreadable + this.tasks.unreadable + this.sessions.unreadable
    const text = `${plural(unreadable, 'record')} in ${path} could not be read, and will not be shown. Worktrees and branches are untouched.`
    if (unreadable > 0 && !this.notices.all().some((notice) => notice.text === text)) this.notices.add(text)
    if (damaged)
      this.notices.add(
        `Muster's database was damaged, and has been kept as ${damaged}. ${plural(this.tasks.all().length, 'task')} could be read from it. ` +
          'Your worktrees and branches are untouched, and a new task can start in any that is missing here.',
      )
  }

  records<Value>(table: RecordTable, schema: z.ZodType<Value>): Records<Value> {
    return new Records(this.database, this.log, table, schema)
  }

  close(): void {
    this.lifetime.end()
    this.log.close()
    this.database.close()
  }
}
