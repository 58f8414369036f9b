import { unwatchFile, watchFile } from 'node:fs'
import { isDeepStrictEqual } from 'node:util'
import { Emitter } from '@shared/emitter'
import { messageOf } from '@shared/errors'
import { settingsSchema } from '@shared/settings'
import type { Settings, SettingsFile } from '@shared/settings'
import { editConfig, parseConfig, readConfigText } from './config-file'

const CHECK_INTERVAL_MS = 1000

/** The settings file, kept current while the user edits it. */
export class SettingsStore {
  readonly changed = new Emitter()
  private state: SettingsFile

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

  update(values: Record<string, unknown>): SettingsFile {
    editConfig(this.path, settingsSchema, values)
    return this.read()
  }

  close(): void {
    unwatchFile(this.path, this.reload)
  }

  private readonly reload = (): void => {
    const before = this.state
    try {
      const { config, problems } = parseConfig(readConfigText(this.path), this.path, settingsSchema)
      this.state = { path: this.path, settings: config, problems }
    } catch (error) {
      // A half-typed edit must not reset everything.
      this.state = { ...before, problems: [messageOf(error)] }
    }
    if (!isDeepStrictEqual(before, this.state)) this.changed.emit()
  }
}
