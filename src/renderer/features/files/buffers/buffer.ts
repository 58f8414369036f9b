import { createStore } from 'zustand'
import type { EngineClient } from '@shared/client'
import type { Result } from '@shared/contract'
import { MusterError, messageOf } from '@shared/errors'
import type { ErrorKind } from '@shared/errors'
import type { Draft } from '@shared/file-contract'
import { randomId } from '@/ui/random-id'

const RETRY_MS = 2000
/** A text this long is not sent at every key. */
const LONG_TEXT = 200_000
const LONG_TEXT_GAP_MS = 400
/** What the file itself is the cause of. Any other failure says nothing about it. */
const ABSENCES: ErrorKind[] = ['not_found', 'too_large', 'unsupported', 'invalid']

export type Edit = Omit<Draft, 'revision'>

export interface Disk extends Partial<Pick<Result<'files.read'>, 'version' | 'encoding' | 'hasBom'>> {
  /** With LF for CRLF, which a save puts back. */
  text: string
  hasCrLf?: boolean
  /** Why there is no text. */
  absence?: { kind: ErrorKind; message: string }
}

export interface BufferState {
  /** Absent until the file has been read. */
  disk?: Disk
  /** Absent while the buffer is untouched, and so follows the disk. */
  edit?: Edit
  /** Another window's edits, made while this one's had not reached the engine. */
  rival?: Draft
  isSaving: boolean
  readProblem?: string
  keepProblem?: string
}

/** Edits that the engine does not have yet, with the drafts that they may replace. */
export interface Unsent extends Edit {
  replaces: string[]
}

interface Surroundings {
  taskId: string
  path: string
  engine: () => Pick<EngineClient, 'call'>
  noteUnsent: (unsent: Unsent | undefined) => void
}

export const textOf = ({ edit, disk }: BufferState): string => edit?.text ?? disk?.text ?? ''

/** The file is no longer the one that was edited. */
export const isOvertaken = ({ edit, disk, isSaving }: BufferState): boolean =>
  Boolean(edit && disk && !isSaving && edit.version !== disk.version)

const isConflict = (error: unknown): boolean => error instanceof MusterError && error.kind === 'conflict'

/** One file as a window has it: what is on the disk, the user's edits, and their copy in the engine. */
export class FileBuffer {
  readonly store = createStore<BufferState>(() => ({ isSaving: false }))
  /** The edit that the engine is known to have. */
  private kept: Edit | undefined
  /** The revisions that the engine's draft may have, without another window's having come between. */
  private replaces: string[] = []
  private saves = 0
  private saving: Promise<unknown> | undefined
  private queue: Promise<void> = Promise.resolve()
  private readonly queued = new Set<string>()
  private retry: ReturnType<typeof setTimeout> | undefined
  private isEnded = false

  constructor(
    private readonly around: Surroundings,
    unsent?: Unsent,
  ) {
    if (!unsent) return
    const { replaces, ...edit } = unsent
    this.replaces = replaces
    this.store.setState({ edit })
    this.noteUnsent()
  }

  get state(): BufferState {
    return this.store.getState()
  }

  /** The engine has all that it holds. */
  get isKept(): boolean {
    return this.state.edit === this.kept && !this.state.isSaving
  }

  type(text: string): void {
    const { edit, disk } = this.state
    this.change({ edit: { ...(edit ?? { version: disk?.version, original: disk?.text }), text } })
  }

  /** Reads the file and its draft again. */
  refresh(): Promise<void> {
    return this.inTurn('read', async () => {
      const { taskId, path, engine } = this.around
      const { saves } = this
      try {
        const [{ draft }, disk] = await Promise.all([
          engine().call('drafts.get', { taskId, path }),
          this.readDisk(),
        ])
        // A save may have overtaken this reading, and is followed by another.
        const isCurrent = saves === this.saves && !this.state.isSaving
        this.change({ ...this.meet(draft), ...(isCurrent && { disk }), readProblem: undefined })
        this.recallOriginal(draft, disk)
      } catch (error) {
        this.change({ readProblem: messageOf(error) })
      }
    })
  }

  /** Says whether the edits are on the disk. They are not if somebody else's are in the way, which are then shown. */
  async save(): Promise<boolean> {
    // What was typed during one save is not in it.
    while (this.state.isSaving) await this.saving
    const saved = this.write()
    this.saving = saved.catch(() => undefined)
    return saved
  }

  discard(): void {
    this.change({ edit: undefined })
  }

  /** The user has seen what is on the disk, and wants this text in its place. */
  prevail(text: string): void {
    const { disk } = this.state
    this.change({ edit: { text, version: disk?.version, original: disk?.text } })
  }

  settleRivalry(winner: 'mine' | 'theirs'): void {
    const { rival, edit } = this.state
    if (!rival) return
    this.replaces = [rival.revision]
    this.kept = rival
    this.change({ rival: undefined, edit: winner === 'mine' ? edit : rival })
  }

  /** Sends what is unsent now, without waiting for earlier answers. */
  flush(): void {
    void this.keep()
  }

  /** Its task is gone. */
  end(): void {
    this.isEnded = true
    clearTimeout(this.retry)
    this.around.noteUnsent(undefined)
  }

  private async write(): Promise<boolean> {
    const { taskId, path, engine } = this.around
    const { edit, rival } = this.state
    if (!edit) return true
    if (rival || isOvertaken(this.state)) return false
    const { text } = edit
    this.change({ isSaving: true })
    try {
      const { version } = await engine().call('files.write', { taskId, path, text, version: edit.version })
      const { edit: now, disk } = this.state
      this.change({
        disk: { ...disk, text, version, absence: undefined },
        edit: now && { text: now.text, version, original: text },
        isSaving: false,
      })
      void this.refreshAfterSave()
      return true
    } catch (error) {
      this.change({ isSaving: false })
      await this.refreshAfterSave()
      if (!this.state.edit) return true
      if (isConflict(error) && isOvertaken(this.state)) return false
      throw error
    }
  }

  private refreshAfterSave(): Promise<void> {
    this.saves++
    return this.refresh()
  }

  private change(changes: Partial<BufferState>): void {
    const next = { ...this.state, ...changes }
    const isAsOnDisk = !next.isSaving && next.disk?.version && next.edit?.text === next.disk.text
    this.store.setState({ ...next, ...(isAsOnDisk && { edit: undefined }) })
    // At once, since a quit leaves no time to wait for an answer.
    this.noteUnsent()
    if (this.state.edit !== this.kept && !this.state.rival) void this.inTurn('keep', () => this.keep())
  }

  private noteUnsent(): void {
    const { edit, keepProblem } = this.state
    const isUnsent = edit && edit !== this.kept && !this.isEnded
    this.around.noteUnsent(isUnsent ? { ...edit, replaces: this.replaces } : undefined)
    if (keepProblem && !isUnsent) this.store.setState({ keepProblem: undefined })
  }

  private async readDisk(): Promise<Disk> {
    const { taskId, path, engine } = this.around
    try {
      const { text, ...form } = await engine().call('files.read', { taskId, path })
      // After another CR it stays, or the two would become one.
      return { ...form, text: text.replace(/(?<!\r)\r\n/g, '\n'), hasCrLf: text.includes('\r\n') }
    } catch (error) {
      if (!(error instanceof MusterError && ABSENCES.includes(error.kind))) throw error
      return { text: '', absence: { kind: error.kind, message: error.message } }
    }
  }

  /** What to make of the draft that the engine has. */
  private meet(draft: Draft | undefined): Partial<BufferState> {
    const { edit } = this.state
    if (draft && this.replaces.includes(draft.revision)) return { rival: undefined }
    const isUnsent = edit !== undefined && edit !== this.kept
    if (isUnsent && draft && draft.text !== edit.text) return { rival: draft }
    this.replaces = draft ? [draft.revision] : []
    this.kept = draft
    return { rival: undefined, edit: isUnsent && !draft ? edit : draft }
  }

  /** An edit that waited on this side through a restart has come without the text that merging needs. */
  private recallOriginal(draft: Draft | undefined, disk: Disk): void {
    const { edit } = this.state
    if (!edit?.version || edit.original !== undefined) return
    const original =
      edit.version === disk.version ? disk.text : edit.version === draft?.version ? draft.original : undefined
    if (original === undefined) return
    const whole = { ...edit, original }
    if (edit === this.kept) this.kept = whole
    this.change({ edit: whole })
  }

  private async keep(): Promise<void> {
    const { taskId, path, engine } = this.around
    const { edit, rival } = this.state
    if (edit === this.kept || rival || this.isEnded) return
    const { replaces, kept } = this
    const revision = randomId()
    const original = kept && kept.version === edit?.version ? undefined : edit?.original
    // Any of them may have arrived without an answer: the first before a link was lost, or the last.
    this.replaces = [...new Set([...replaces.slice(0, 20), ...replaces.slice(-20), revision])]
    this.noteUnsent()
    try {
      await engine().call('drafts.set', {
        taskId,
        path,
        replaces,
        draft: edit && { ...edit, original, revision },
      })
      this.replaces = this.replaces.slice(this.replaces.indexOf(revision))
      this.kept = edit
      this.change({ keepProblem: undefined })
      if (edit && edit.text.length > LONG_TEXT)
        await new Promise((resolve) => setTimeout(resolve, LONG_TEXT_GAP_MS))
    } catch (error) {
      if (isConflict(error)) return void this.refresh()
      this.store.setState({ keepProblem: messageOf(error) })
      clearTimeout(this.retry)
      this.retry = setTimeout(() => void this.inTurn('keep', () => this.keep()), RETRY_MS)
    }
  }

  /** Reading and keeping take turns, and neither is queued twice. */
  private inTurn(name: string, work: () => Promise<void>): Promise<void> {
    if (this.queued.has(name)) return this.queue
    this.queued.add(name)
    return (this.queue = this.queue.then(() => {
      this.queued.delete(name)
      return work()
    }))
  }
}
