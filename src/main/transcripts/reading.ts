import { defined } from '@shared/defined'
import { oneLine } from '@shared/text'
import type { TranscriptMessage } from '@shared/transcripts'
import type { About, Json, LineFormat, RecordParser, Sink } from '../providers/transcript'
import { asOnDisk } from '../store/paths'
import { START, isCompressed, markOf, readLines } from './line-file'
import type { Position } from './line-file'
import { messagesOf } from './messages'
import { formatOf, listStored } from './stored'
import type { Stored } from './stored'

const TITLE_LENGTH = 120
/** How far to follow forks back to their sources. The limit also stops a cycle. */
const MOST_BASES = 20

export interface Listener extends Partial<Pick<Sink, 'restart' | 'spend' | 'total' | 'limit'>> {
  message(message: TranscriptMessage): void
}

export interface Known extends About {
  firstPrompt?: string
}

/** All that is needed to go on reading later. */
export interface Bookmark extends Position {
  memory: Json
  skipped: number
  known: Known
}

export const titleOf = ({ ownTitle, title, firstPrompt }: Known): string =>
  oneLine(ownTitle || title || firstPrompt || 'Untitled', TITLE_LENGTH)

export function parseRecord(line: string): Json | undefined {
  try {
    // Trimming also drops a byte order mark.
    const record: unknown = JSON.parse(line.trim())
    return typeof record === 'object' && record !== null && !Array.isArray(record)
      ? (record as Json)
      : undefined
  } catch {
    return undefined
  }
}

/** Reads one conversation, and each time only what is new. */
export class Reading {
  bookmark: Bookmark
  private readonly sink: Sink
  private parser: RecordParser | undefined
  private readRows: ((sink: Sink) => number) | undefined

  constructor(
    readonly stored: Stored,
    private readonly listener: Listener,
    bookmark?: Bookmark,
    private readonly basesLeft = MOST_BASES,
  ) {
    this.bookmark = bookmark ?? this.fresh()
    this.sink = {
      say: (event, at) => {
        for (const message of messagesOf(event, at)) this.pass(message)
      },
      about: (about) =>
        void Object.assign(this.bookmark.known, defined({ ...about, cwd: about.cwd && asOnDisk(about.cwd) })),
      restart: () => listener.restart?.(),
      spend: (spending) => listener.spend?.(spending),
      total: (total) => listener.total?.(total),
      limit: (limit) => listener.limit?.(limit),
    }
  }

  /** Reads to the present end, or until `isEnough` says so of the offset reached. */
  async advance(isEnough: (offset: number) => boolean = () => false): Promise<void> {
    const { home, path, idStart } = this.stored
    const format = formatOf(home.provider)
    if (format.kind === 'database')
      return void (this.bookmark.skipped = (this.readRows ??= format.reader(path, idStart))(this.sink))

    if (this.bookmark.offset > 0) {
      const isIntact = markOf(path, this.bookmark.offset) === this.bookmark.mark
      if (isIntact && isCompressed(path)) return
      // A format that rewrites has its state in its parser, which no bookmark holds.
      if (!isIntact || (format.rewrites && !this.parser)) this.startOver()
    }
    if (this.bookmark.offset === 0) await this.readBase(format, isEnough)
    const parser = (this.parser ??= format.parser(this.sink, this.bookmark.memory, path))
    const { bookmark } = this
    await readLines(path, bookmark.offset, (line, end) => {
      if (!this.take(format, parser, line)) bookmark.skipped++
      bookmark.offset = end
      return !isEnough(end)
    }).catch((error: unknown) => {
      // What a damaged archive gave before it broke still counts.
      if (!isCompressed(path) || bookmark.offset === 0) throw error
      bookmark.skipped++
    })
    bookmark.mark = markOf(path, bookmark.offset)
    parser.flush?.()
  }

  private fresh(): Bookmark {
    return { ...START, memory: {}, skipped: 0, known: defined(this.stored.about) }
  }

  private startOver(): void {
    this.bookmark = this.fresh()
    this.parser = undefined
    this.listener.restart?.()
  }

  private pass(message: TranscriptMessage): void {
    if (message.role === 'user') this.bookmark.known.firstPrompt ??= oneLine(message.text, TITLE_LENGTH)
    this.listener.message(message)
  }

  private take(format: LineFormat, parser: RecordParser, line: string | undefined): boolean {
    if (line === undefined) return false
    if (format.ignores?.(line)) return true
    const record = parseRecord(line)
    return record ? parser.read(record) : !line.trim()
  }

  /** A fork may name its history in its first line instead of holding it. What was spent there is not the fork's. */
  private async readBase(format: LineFormat, isEnough: (offset: number) => boolean): Promise<void> {
    if (!format.hasBases || this.basesLeft === 0) return
    const header = new Reading(this.stored, { message: () => undefined }, undefined, 0)
    await header.advance(() => true)
    const { base } = header.bookmark.known
    if (!base) return
    const source = listStored([this.stored.home], base.id).stored[0]
    if (!source)
      return this.pass({
        role: 'system',
        text: 'The conversation that this one was forked from is no longer stored.',
      })
    const earlier = new Reading(
      source,
      { message: (message) => this.pass(message) },
      undefined,
      this.basesLeft - 1,
    )
    await earlier.advance((offset) => offset >= base.endOffset || isEnough(0))
    this.bookmark.memory = format.hasBases(earlier.bookmark.memory)
  }
}
