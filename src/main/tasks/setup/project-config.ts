import { createHash } from 'node:crypto'
import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { MusterError, messageOf } from '@shared/errors'
import { projectConfigSchema } from '@shared/project-config'
import type { ProjectConfigFile } from '@shared/project-config'
import { editConfig, parseConfig, readConfigText } from '../../store/config-file'
import { replaceFile } from '../../store/files'
import type { Records } from '../../store/records'
import type { Store } from '../../store/store'
import { requireFolder } from '../context'

const digestOf = (text: string): string => createHash('sha256').update(text).digest('hex')

/** Each project's `muster.json`. It is read from the project's own folder, which no task's agent edits, or else from Muster's. */
export class ProjectConfigs {
  private readonly trusted: Records<string>

  constructor(
    private readonly store: Store,
    private readonly privateFolder: string,
  ) {
    this.trusted = store.records('trusted_configs', z.string())
  }

  read(projectId: string): ProjectConfigFile {
    const paths = this.pathsOf(projectId)
    const kept = (['shared', 'private'] as const).find((where) => existsSync(paths[where]))
    const path = paths[kept ?? 'shared']
    let text = ''
    const file = (parsed: Pick<ProjectConfigFile, 'config' | 'problems'>): ProjectConfigFile => {
      const digest = digestOf(text)
      return {
        ...parsed,
        path,
        kept,
        digest,
        isTrusted: Object.keys(parsed.config).length === 0 || this.trusted.get(projectId) === digest,
      }
    }
    try {
      text = readConfigText(path)
      return file(parseConfig(text, path, projectConfigSchema))
    } catch (error) {
      return file({ config: {}, problems: [messageOf(error)] })
    }
  }

  /** `digest` names the text that the user saw. */
  trust(projectId: string, digest: string): ProjectConfigFile {
    const file = this.read(projectId)
    if (file.digest !== digest)
      throw new MusterError('conflict', `${file.path} has changed since it was shown. Review it again.`)
    this.trusted.set(projectId, digest)
    return { ...file, isTrusted: true }
  }

  /** The user's own edit keeps a file trusted, but does not vouch for one that was not. */
  edit(projectId: string, values: Record<string, unknown>, isPrivate?: boolean): ProjectConfigFile {
    requireFolder(this.store.projects.get(projectId))
    const { path, kept, isTrusted } = this.read(projectId)
    const paths = this.pathsOf(projectId)
    if (isPrivate && kept === 'shared')
      throw new MusterError('conflict', `${path} would be read instead of a private file. Remove it first.`)
    const text = editConfig(isPrivate ? paths.private : path, projectConfigSchema, values, 0o644)
    if (isTrusted) this.trusted.set(projectId, digestOf(text))
    if (isPrivate === false && kept === 'private') {
      replaceFile(paths.shared, text, 0o644)
      rmSync(paths.private)
    }
    return this.read(projectId)
  }

  private pathsOf(projectId: string): Record<'shared' | 'private', string> {
    const { id, path } = this.store.projects.get(projectId)
    return { shared: join(path, 'muster.json'), private: join(this.privateFolder, id, 'muster.json') }
  }
}
