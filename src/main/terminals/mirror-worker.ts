// The worker thread that holds every mirror. Terminals take turns, so a flood cannot starve the others.
import { parentPort } from 'node:worker_threads'
import { messageOf } from '@shared/errors'
import { KiB } from '@shared/limits'
import { TERMINAL_THEMES } from '@shared/terminal-themes'
import { collectSoon } from './collect'
import { Mirror } from './mirror'
import type { FromWorker, MirrorCommand, MirrorReport, ToWorker } from './mirror-protocol'

const TURN_BYTES = 64 * KiB
/** Patterns are tried once a redraw has settled, and at least this often while output goes on. */
const SETTLE_MS = 30
const LONGEST_UNWATCHED_MS = 250
const PARK_AFTER_MS = 20_000
/**
 * A full scrollback takes over 10 MB as cells, and the allocator rarely returns memory. So all but the one that
 * was used last are compressed.
 */
const MOST_LARGE = 1
const LARGE_FROM_LINES = 250

let theme = TERMINAL_THEMES.dark
const slots = new Map<number, Slot>()
const waiting = new Set<Slot>()
const large = new Set<Slot>()
let isTurnScheduled = false

class Slot {
  readonly queue: MirrorCommand[] = []
  readonly mirror: Mirror
  private patterns: RegExp[] = []
  private matches = ''
  private settle: NodeJS.Timeout | undefined
  private unwatchedSince = 0
  private readonly parking = setTimeout(() => this.guarded(() => this.park()), PARK_AFTER_MS)

  constructor(
    private readonly id: number,
    options: Extract<MirrorCommand, { type: 'create' }>,
  ) {
    this.mirror = new Mirror({
      ...options,
      theme: () => theme,
      reply: (text) => this.report({ type: 'reply', text }),
      observe: (observation) => this.report({ type: 'observed', observation }),
    })
  }

  takeTurn(): void {
    let bytes = 0
    for (let command; bytes < TURN_BYTES && (command = this.queue.shift());) {
      if (command.type === 'write') bytes += command.data.length
      const next = command
      this.guarded(() => this.obey(next), 'request' in next ? next.request : undefined)
    }
    if (bytes > 0) this.report({ type: 'parsed', bytes })
  }

  private obey(command: MirrorCommand): void {
    this.parking.refresh()
    switch (command.type) {
      case 'write':
        this.mirror.write(command.data)
        return this.watchSoon()
      case 'resize':
        return this.mirror.resize(command)
      case 'watch':
        this.patterns = command.patterns
        this.matches = ''
        return this.watchSoon()
      case 'snapshot':
        return this.report({
          type: 'answer',
          request: command.request,
          value: this.mirror.snapshot(command.scrollback),
        })
      case 'read':
        return this.report({
          type: 'answer',
          request: command.request,
          value: this.mirror.text(command.scrollback),
        })
      case 'inspect':
        return this.report({ type: 'answer', request: command.request, value: this.mirror.inspect() })
      default:
        clearTimeout(this.parking)
        clearTimeout(this.settle)
        this.mirror.dispose()
        collectSoon(0)
        slots.delete(this.id)
    }
  }

  private park(): void {
    if (!this.mirror.isAwake) return
    const { looseLines } = this.mirror
    large.delete(this)
    this.mirror.park()
    collectSoon(looseLines - this.mirror.looseLines)
  }

  private limitSize(): void {
    large.delete(this)
    if (this.mirror.looseLines >= LARGE_FROM_LINES && large.add(this).size > MOST_LARGE)
      large.values().next().value?.park()
  }

  private watchSoon(): void {
    if (this.patterns.length === 0) return
    if (!this.settle) {
      this.unwatchedSince = performance.now()
      this.settle = setTimeout(() => this.guarded(() => this.watch()), SETTLE_MS)
    } else if (performance.now() - this.unwatchedSince < LONGEST_UNWATCHED_MS) {
      this.settle.refresh()
    }
  }

  private watch(): void {
    this.settle = undefined
    const screen = this.mirror.text(0)
    const matches = this.patterns.map((pattern) => pattern.test(screen))
    if (JSON.stringify(matches) === this.matches) return
    this.matches = JSON.stringify(matches)
    this.report({ type: 'observed', observation: { type: 'matches', matches } })
  }

  /** One terminal's fault must not take the other mirrors with it. */
  private guarded(work: () => void, request?: string): void {
    try {
      work()
      this.limitSize()
    } catch (error) {
      this.report({ type: 'failure', request, message: messageOf(error) })
    }
  }

  private report(report: MirrorReport): void {
    parentPort?.postMessage({ id: this.id, ...report } satisfies FromWorker)
  }
}

function takeTurns(): void {
  for (const slot of waiting) {
    slot.takeTurn()
    if (slot.queue.length === 0) waiting.delete(slot)
  }
  isTurnScheduled = waiting.size > 0
  if (isTurnScheduled) setImmediate(takeTurns)
}

parentPort?.on('message', (message: ToWorker) => {
  if (message.type === 'theme') {
    theme = message.theme
    for (const { mirror } of slots.values()) mirror.themeChanged()
    return
  }
  if (message.type === 'create') return void slots.set(message.id, new Slot(message.id, message))
  const slot = slots.get(message.id)
  if (!slot) return
  slot.queue.push(message)
  waiting.add(slot)
  if (!isTurnScheduled) setImmediate(takeTurns)
  isTurnScheduled = true
})
