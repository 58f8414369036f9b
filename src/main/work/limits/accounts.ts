import { Emitter } from '@shared/emitter'
import type { BacklogState } from '../backlog/state'
import type { Clock } from '../clock'
import { RELAPSE_MS, spellAfter } from './spell'
import type { Hit, Spell } from './spell'

/** Timers stand still while a machine sleeps, so the clock is read again this often. */
const LONGEST_WAIT_MS = 60_000

/** The accounts that are at their usage limit. It has a timer only while there is one. */
export class Accounts {
  readonly changed = new Emitter()
  private limited: Spell[] = []
  private callOffTimer: (() => void) | undefined

  constructor(
    private readonly state: BacklogState,
    private readonly clock: Clock,
  ) {
    this.review()
  }

  get areAllFree(): boolean {
    return this.limited.length === 0
  }

  /** Also those that are over, and would count as a relapse. */
  get spells(): Spell[] {
    return this.state.current.spells ?? []
  }

  limitOn(account: string): Spell | undefined {
    return this.limited.find((spell) => spell.account === account)
  }

  note(hit: Hit): Spell {
    const before = this.spells.find(({ account }) => account === hit.account)
    const spell = spellAfter(before, hit)
    this.keep([...this.spells.filter((other) => other !== before), spell])
    return spell
  }

  forget(isOver: (spell: Spell) => boolean): void {
    if (this.spells.some(isOver)) this.keep(this.spells.filter((spell) => !isOver(spell)))
  }

  close(): void {
    this.callOffTimer?.()
  }

  private keep(spells: Spell[]): void {
    this.state.change({ spells: spells.filter(({ until }) => until + RELAPSE_MS > this.clock.now()) })
    this.review()
    this.changed.emit()
  }

  private review(): void {
    const now = this.clock.now()
    this.limited = this.spells.filter(({ until }) => until > now)
    this.callOffTimer?.()
    if (this.areAllFree) return
    const next = Math.min(...this.limited.map(({ until }) => until))
    this.callOffTimer = this.clock.after(Math.min(LONGEST_WAIT_MS, next - now), () =>
      this.clock.now() >= next ? this.keep(this.spells) : this.review(),
    )
  }
}
