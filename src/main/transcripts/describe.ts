import { readFileSync, statSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { defined } from '@shared/defined'
import { MusterError } from '@shared/errors'
import { KiB, MiB } from '@shared/limits'
import type { Transcript } from '@shared/transcripts'
import type { About, Json, LineFormat } from '../providers/transcript'
import { lastLines } from './line-file'
import { Reading, parseRecord, titleOf } from './reading'
import type { Known } from './reading'
import { formatOf, listStored, stampOf } from './stored'
import type { Home, Stored } from './stored'

/** How far into a file to look for the first prompt, which can be this large with images. */
const LONGEST_HEAD_BYTES = 40 * MiB
const SHORT_HEAD_BYTES = 128 * KiB
const TAIL_BYTES = 64 * KiB
const TITLES_BYTES = 16 * MiB

/** The repository of a folder, found without running git. A worktree belongs to the one that it was made from. */
export function repositoryOf(folder: string): string | undefined {
  for (let at = folder; at !== dirname(at); at = dirname(at)) {
    try {
      const stats = statSync(join(at, '.git'))
      const link =
        stats.isFile() && stats.size < 8 * KiB
          ? /^gitdir: (.*)[\\/]worktrees[\\/][^\\/]+$/.exec(
              readFileSync(join(at, '.git'), 'utf8').trim(),
            )?.[1]
          : undefined
      if (!link) return at
      return basename(link) === '.git' ? dirname(resolve(at, link)) : resolve(at, link)
    } catch {
      // No repository at this level.
    }
  }
  return undefined
}

/** Tells what conversations are about, from their first and last lines only. */
export class Describer {
  private readonly heads = new Map<string, { stamp: string; known: Known }>()
  private readonly titleFiles = new Map<string, { stamp: number; titles: Map<string, string> }>()

  /** `indexed` is what the index knows of a conversation that has not changed since. */
  constructor(private readonly indexed: (stored: Stored) => Known | undefined) {}

  async known(stored: Stored): Promise<Known> {
    const format = formatOf(stored.home.provider)
    if (format.kind === 'database' && stored.about.title) return { firstPrompt: '', ...stored.about }
    const cached = this.heads.get(stored.key)
    if (cached?.stamp === stampOf(stored)) return cached.known
    const known = this.indexed(stored) ?? (await this.readEnds(stored))
    this.heads.set(stored.key, { stamp: stampOf(stored), known })
    return known
  }

  /** `projectOf` groups folders. Nothing for a subagent's conversation, or a stub in which nobody said anything. */
  describe(stored: Stored, known: Known, projectOf: (cwd: string) => string): Transcript | undefined {
    const { id = stored.idStart, cwd = '', parentId, firstPrompt } = known
    if (parentId !== undefined || firstPrompt === undefined) return undefined
    const { provider, path, isUsual } = stored.home
    const title = titleOf({ ...known, title: this.titleApart(stored.home, id) ?? known.title })
    return {
      locator: { provider, id, home: isUsual ? undefined : path },
      cwd,
      project: projectOf(cwd),
      title,
      updatedAt: stored.updatedAt,
    }
  }

  async find(homes: Home[], id: string): Promise<{ stored: Stored; known: Known }> {
    for (const stored of listStored(homes, id).stored) {
      const known = await this.known(stored)
      if ((known.id ?? stored.idStart) === id && (known.firstPrompt !== undefined || stored.idStart === id))
        return { stored, known }
    }
    throw new MusterError(
      'not_found',
      `There is no stored conversation with the id "${id}" in ${homes.map(({ path }) => path).join(' or ')}.`,
    )
  }

  private async readEnds(stored: Stored): Promise<Known> {
    const format = formatOf(stored.home.provider)
    const reading = new Reading(stored, { message: () => undefined })
    const hasPrompt = (): boolean => reading.bookmark.known.firstPrompt !== undefined
    // A format whose later records change earlier ones emits messages only when reading stops, so try a
    // short read first.
    await reading.advance(
      (offset) => hasPrompt() || offset > (format.rewrites ? SHORT_HEAD_BYTES : LONGEST_HEAD_BYTES),
    )
    if (!hasPrompt() && format.rewrites) await reading.advance((offset) => offset > LONGEST_HEAD_BYTES)
    const { known, offset } = reading.bookmark
    return format.kind === 'lines' && !format.titles && offset < stored.size
      ? { ...known, ...lastTitles(format, stored.path) }
      : known
  }

  private titleApart({ provider, path }: Home, id: string): string | undefined {
    const format = formatOf(provider)
    const source = format.kind === 'lines' ? format.titles : undefined
    if (!source) return undefined
    const file = join(path, source.file)
    try {
      const stats = statSync(file)
      if (this.titleFiles.get(file)?.stamp !== stats.mtimeMs && stats.isFile()) {
        const records = lastLines(file, Math.min(stats.size, TITLES_BYTES)).map(
          (line): Json => parseRecord(line) ?? {},
        )
        this.titleFiles.set(file, {
          stamp: stats.mtimeMs,
          titles: new Map(records.map((record) => source.read(record))),
        })
      }
      return this.titleFiles.get(file)?.titles.get(id)
    } catch {
      return undefined
    }
  }
}

/** Agents write the title again as it changes, so the last one in the file is current. */
function lastTitles(format: LineFormat, path: string): About {
  const titles: About = {}
  const nothing = (): void => undefined
  const about = ({ title, ownTitle }: About): void => void Object.assign(titles, defined({ title, ownTitle }))
  const parser = format.parser(
    { about, say: nothing, restart: nothing, spend: nothing, limit: nothing },
    {},
    path,
  )
  for (const line of lastLines(path, TAIL_BYTES)) {
    const record = line.length < 2 * KiB ? parseRecord(line) : undefined
    if (record) parser.read(record)
  }
  return titles
}
