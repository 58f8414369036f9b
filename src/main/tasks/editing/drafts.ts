import { hash } from 'node:crypto'
import { existsSync, readFileSync, rmSync } from 'node:fs'
import { join, posix } from 'node:path'
import type { Params } from '@shared/contract'
import { Emitter } from '@shared/emitter'
import { MusterError } from '@shared/errors'
import { draftSchema } from '@shared/file-contract'
import type { Draft } from '@shared/file-contract'
import { LIMITS } from '@shared/limits'
import { replaceFile } from '../../store/files'
import { parseStored } from '../../store/records'
import type { TaskContext } from '../context'
import { failureTo } from './places'

/**
 * Unsaved edits, kept with their task so that every window sees the same, an archive keeps them, and a deletion lists
 * them. Each is a file, since it is large and rewritten at every key. `task.unsaved` is their index.
 */
export class Drafts {
  readonly changed = new Emitter<{ taskId: string; path: string; by: object }>()

  constructor(private readonly context: Pick<TaskContext, 'store' | 'tasksFolder'>) {
    // A kill can come between a file and its index.
    for (const { id, unsaved } of context.store.tasks.all()) if (unsaved) this.forgetAbsent(id)
  }

  get(taskId: string, path: string): Draft | undefined {
    if (!this.context.store.tasks.get(taskId).unsaved?.includes(path)) return undefined
    const place = this.placeOf(taskId, path)
    return existsSync(place) ? parseStored(draftSchema, readFileSync(place, 'utf8'))[0] : undefined
  }

  /** It works whatever state the task is in: the last keys may arrive while it is being archived. */
  set({ taskId, path, draft, replaces }: Params<'drafts.set'>, by: object): void {
    if (posix.normalize(path) !== path || /^(\/|\.\.?(\/|$))/.test(path))
      throw new MusterError('invalid', `${path} is not a plain path from the top of the task.`)
    const present = this.get(taskId, path)
    if (present && !replaces.includes(present.revision))
      throw new MusterError('conflict', `Another window has other unsaved edits to ${path}.`)
    try {
      if (!draft) rmSync(this.placeOf(taskId, path), { force: true })
      else {
        const original =
          draft.original ?? (draft.version === present?.version ? present?.original : undefined)
        this.index(taskId, path)
        replaceFile(this.placeOf(taskId, path), JSON.stringify({ ...draft, original }))
      }
    } catch (error) {
      throw failureTo('keep the unsaved edits to', path, error)
    } finally {
      this.forgetAbsent(taskId)
    }
    this.changed.emit({ taskId, path, by })
  }

  private index(taskId: string, path: string): void {
    const { tasks } = this.context.store
    const { unsaved = [] } = tasks.get(taskId)
    if (unsaved.includes(path)) return
    if (unsaved.length >= LIMITS.drafts)
      throw new MusterError('too_large', `A task keeps ${LIMITS.drafts} unsaved files at most. Save some.`)
    tasks.update(taskId, { unsaved: [...unsaved, path] })
  }

  private forgetAbsent(taskId: string): void {
    const { tasks } = this.context.store
    const left = tasks.get(taskId).unsaved?.filter((path) => existsSync(this.placeOf(taskId, path)))
    tasks.observe(taskId, { unsaved: left?.length ? left : undefined })
  }

  private placeOf(taskId: string, path: string): string {
    return join(this.context.tasksFolder, taskId, 'drafts', `${hash('sha256', path).slice(0, 32)}.json`)
  }
}
