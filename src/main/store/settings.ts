import { readFileSync, realpathSync, statSync, unwatchFile, watchFile } from 'node:fs'
import { isAbsolute } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js'
import { readKeys } from '@shared/bindings'
import { Emitter } from '@shared/emitter'
import { MusterError, messageOf } from '@shared/errors'
import { LIMITS } from '@shared/limits'
import { settingsSchema } from '@shared/settings'
import type { Settings, SettingsFile } from '@shared/settings'
import { editConfig, parseConfig, readConfigText } from './config-file'
import { asideOf, moveFile } from './files'
import { expandHome } from './home'

const CHECK_INTERVAL_MS = 1000

function stampOf(path: string): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false })
    return stats ? [stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs].join() : ''
  } catch (error) {
    return messageOf(error)
  }
}

/** The settings file, kept current while the user edits it. */
export class SettingsStore {
  readonly changed = new Emitter()
  private state: SettingsFile
  private stamp = ''

  constructor(private readonly path: string) {
    this.state = { path, settings: settingsSchema.parse({}), problems: [] }
    this.reload()
    // Unlike a file event, a stat follows symbolic links and survives an editor's rename.
    watchFile(path, { interval: CHECK_INTERVAL_MS, persistent: false }, this.reload)
  }

  get current(): Settings {
    return this.state.settings
  }

  read(): SettingsFile {
    this.reload()
    return this.state
  }

  /** For a call that may come straight after an edit, before the next check would see it. */
  catchUp(): void {
    if (stampOf(this.path) !== this.stamp) this.reload()
  }

  update(values: Record<string, unknown>): SettingsFile {
    if (typeof values.worktreeRoot === 'string' && !isAbsolute(expandHome(values.worktreeRoot)))
      throw new MusterError('invalid', 'worktreeRoot: must be a full path, such as ~/muster.')
    editConfig(this.path, settingsSchema, values)
    return this.read()
  }

  /** A slip in the syntax is the user's to mend. Control characters come from no editor. */
  get isDamaged(): boolean {
    const stats = this.state.problems.length > 0 && statSync(this.path, { throwIfNoEntry: false })
    if (!stats || !stats.isFile() || stats.size > LIMITS.configFileBytes) return false
    return /\0{4}|[\x01-\x08]/.test(legacyHookDecode(readFileSync(this.path)))
  }

  /** Starts again from the defaults, and returns where the file has gone. */
  setAside(): string {
    const real = realpathSync(this.path)
    const aside = asideOf(real)
    moveFile(real, aside)
    this.reload()
    return aside
  }

  close(): void {
    unwatchFile(this.path, this.reload)
  }

  private readonly reload = (): void => {
    const before = this.state
    this.stamp = stampOf(this.path)
    try {
      const { config, problems } = parseConfig(readConfigText(this.path), this.path, settingsSchema)
      problems.push(...readKeys(config.keys).problems.map((problem) => `${this.path}: ${problem}.`))
      this.state = { path: this.path, settings: config, problems }
    } catch (error) {
      // A half-typed edit must not reset everything.
      this.state = { ...before, problems: [messageOf(error)], isUnreadable: true }
    }
    if (!isDeepStrictEqual(before, this.state)) this.changed.emit()
  }
}
