import { randomUUID } from 'node:crypto'
import type { DatabaseSync } from 'node:sqlite'
import type { Project, Session, Task } from '@shared/model'
import { plural } from '@shared/text'
import { ChangeLog } from './change-log'
import { ChatItems } from './chat-items'
import { openDatabase } from './database'
import { Notices } from './notices'
import { salvageIfDamaged } from './salvage'
import { Shelf } from './shelf'
import { Table } from './table'

export class Store {
  readonly log: ChangeLog
  readonly projects: Table<Project>
  readonly tasks: Table<Task>
  readonly sessions: Table<Session>
  readonly notices: Notices
  readonly chatItems: ChatItems
  /** Both are made with the database, so `epoch` changes exactly when `seq` starts over. */
  readonly identity: { engineId: string; epoch: string }
  private readonly database: DatabaseSync

  constructor(path: string) {
    const damaged = salvageIfDamaged(path)
    this.database = openDatabase(path)
    this.log = new ChangeLog(this.database)
    this.projects = new Table<Project>(this.database, this.log, {
      noun: 'project',
      updated: (project) => ({ type: 'project.updated', projectId: project.id, project }),
      removed: ({ id }) => ({ type: 'project.removed', projectId: id }),
    })
    this.tasks = new Table<Task>(this.database, this.log, {
      noun: 'task',
      updated: (task) => ({ type: 'task.updated', projectId: task.projectId, taskId: task.id, task }),
      removed: ({ id, projectId }) => ({ type: 'task.removed', projectId, taskId: id }),
    })
    this.sessions = new Table<Session>(this.database, this.log, {
      noun: 'session',
      updated: (session) => ({
        type: 'session.updated',
        projectId: session.projectId,
        sessionId: session.id,
        session,
      }),
      removed: ({ id, projectId }) => ({ type: 'session.removed', projectId, sessionId: id }),
    })
    this.chatItems = new ChatItems(this.database, this.log)
    const meta = this.shelf<Store['identity']>('meta')
    this.identity =
      meta.get('identity') ?? meta.set('identity', { engineId: randomUUID(), epoch: randomUUID() })
    this.notices = new Notices(this.shelf('notices'), this.log)
    if (damaged)
      this.notices.add(
        `Muster's database was damaged, and has been kept as ${damaged}. ${plural(this.tasks.all().length, 'task')} could be read from it. ` +
          'Your worktrees and branches are untouched, and a new task can start in any that is missing here.',
      )
  }

  shelf<Value>(name: string): Shelf<Value> {
    return new Shelf(this.database, this.log, name)
  }

  close(): void {
    this.log.close()
    this.database.close()
  }
}
