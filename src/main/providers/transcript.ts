// What a provider implements so that its stored conversations can be found and read. They are never written.
import type { RateLimit, RuntimeState } from '@shared/transcripts'
import type { Environment } from '../processes/environment'
import type { ProcessSystem } from '../processes/system'
import type { ChatEvent } from './chat'

export interface About {
  id?: string
  cwd?: string
  title?: string
  /** A title that the user gave, which beats the agent's. */
  ownTitle?: string
  /** It is a subagent's, and counts towards this conversation. */
  parentId?: string
  /** It is a fork, and its history is in another conversation's file, up to this offset. */
  base?: { id: string; endOffset: number }
}

/** Midnight falls between two slots in every time zone. */
export const SLOT_MS = 15 * 60_000

/** One model call. Records with the same key are the same call, also across forks. */
export interface Spending {
  key: string
  at: number
  model: string
  /** Includes cached tokens. */
  input: number
  cached: number
  output: number
  costUsd?: number
}

/** What a conversation has cost so far. A resume goes on counting, and so does a fork, from its source's total. */
export interface RunningTotal {
  /** Shared by all the totals that count from one start. */
  lineage: string
  /** Its place among the totals of its conversation. */
  ordinal: number
  at: number
  /** By model. */
  costsUsd: Record<string, number>
  tokens: number
  durationMs: number
  /** The conversation's own calls since its last total, which may be fewer than were paid for. */
  calls: { at: number; model: string; tokens: number }[]
  /** For the first total of a fork, the conversation whose cost it includes. */
  forkOf?: string
}

export interface Sink {
  say(event: ChatEvent, at?: number): void
  /** Discards all messages so far. */
  restart(): void
  about(about: About): void
  spend(spending: Spending): void
  total?(total: RunningTotal): void
  limit(limit: Omit<RateLimit, 'provider'>): void
}

export type Json = Record<string, unknown>

export interface RecordParser {
  /** False for a record of an unknown kind. */
  read(record: Json): boolean
  /** Called when the file has been read to its present end. */
  flush?(): void
}

interface Format {
  home(env: Environment): string
  /** The environment variables that make the agent use `home`. */
  envFor(home: string): Environment
  /** Later records can change earlier messages. */
  rewrites?: boolean
  /** It can start a new conversation from a stored one, in these modes. */
  forks?: ('terminal' | 'chat')[]
  /** The conversations that its own processes say they hold, and the folder where they say so. */
  receipts?: {
    folder(home: string, env: Environment): string
    /** `isHolding` is set while a live process holds conversations, and so has to be polled. */
    read(
      folder: string,
      system: ProcessSystem,
    ): Promise<{ held: { id: string; state: RuntimeState }[]; isHolding: boolean }>
    /** A conversation that has no receipt is held by nothing. */
    areComplete?: boolean
  }
}

/** One file a conversation, and one JSON record a line. */
export interface LineFormat extends Format {
  kind: 'lines'
  /** The folders in a home that hold them, and how many folders deep. */
  roots: string[]
  depth: number
  /** A variable that names one more such folder. */
  rootVariable?: string
  /**
   * Set if a fork can refer to its source's file. Returns the part of the source's parser memory that the
   * fork inherits.
   */
  hasBases?(memory: Json): Json
  /** From a path below its root, with `/`: the conversation's id or the start of it, or nothing for another file. */
  identify(path: string): { idStart: string; parentId?: string } | undefined
  /** `memory` is kept as JSON, for when reading goes on after a restart. */
  parser(sink: Sink, memory: Json, path: string): RecordParser
  /** Bulky lines that need not even be parsed. */
  ignores?: (line: string) => boolean
  /** Titles that are kept apart from the conversations. */
  titles?: { file: string; read(record: Json): [id: string, title: string] }
}

export interface DatabaseFormat extends Format {
  kind: 'database'
  file(home: string): string
  list(file: string): (About & { id: string; updatedAt: number })[]
  /** Each call reads the changed rows and emits the whole conversation. It returns how many rows it had to skip. */
  reader(file: string, id: string): (sink: Sink) => number
}

export type TranscriptFormat = LineFormat | DatabaseFormat

// Records are read field by field, so that one odd field costs no more than itself.
export const fieldsOf = (value: unknown): Json =>
  typeof value === 'object' && value !== null ? (value as Json) : {}
export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : [])
export const stringOf = (value: unknown): string | undefined =>
  typeof value === 'string' ? value : undefined
export const countOf = (value: unknown): number =>
  typeof value === 'number' && value > 0 && value < 1e15 ? value : 0
export const timeOf = (value: unknown): number | undefined =>
  (typeof value === 'string' ? countOf(Date.parse(value)) : countOf(value)) || undefined
