import { KiB } from '@shared/limits'
import { SharedTimer } from './shared-timer'

/** How often a paced program is read, and so the most that pacing delays its status. */
const TICK_MS = 36
/** A program that writes more than this in one tick could fill the kernel's buffer, and be slowed. */
const BRISK_BYTES = 16 * KiB
/** Pacing ends after this many ticks without output, which is longer than the gap between a spinner's frames. */
const QUIET_TICKS = 5
/** Pacing begins only after this many ticks, so that the short burst after a key or an answer is not delayed. */
const WARM_UP_TICKS = 8

const readTimer = new SharedTimer(TICK_MS)

export interface Source {
  /** Whether output is handed over as it comes. */
  listen(isOn: boolean): void
  /** Hands over what has come, up to about `most` bytes. False once the source has failed or ended. */
  fetch(most: number): boolean
}

/** Reads a program that keeps redrawing out of sight on a shared timer, instead of waking for each of its writes. */
export class Pacer {
  isPacing = false
  private isWanted = false
  private bytes = 0
  private ticks = 0
  private quietTicks = 0

  constructor(
    private readonly source: Source,
    private readonly timer: Pick<SharedTimer, 'schedule'> = readTimer,
  ) {}

  setWanted(isWanted: boolean): void {
    this.isWanted = isWanted
    if (!isWanted) this.hurry()
  }

  /** Call this for every piece of output. */
  count(bytes: number): void {
    if (!this.isWanted) return
    this.bytes += bytes
    this.timer.schedule(this.onTick)
  }

  catchUp(): void {
    if (this.isPacing && !this.source.fetch(BRISK_BYTES)) this.hurry()
  }

  /** Goes back to reading at once. */
  hurry(): void {
    this.ticks = 0
    this.setPacing(false)
  }

  private setPacing(isPacing: boolean): void {
    if (isPacing === this.isPacing) return
    this.isPacing = isPacing
    this.source.listen(!isPacing)
  }

  private readonly onTick = (): void => {
    this.catchUp()
    const { bytes } = this
    this.bytes = 0
    this.quietTicks = bytes > 0 ? 0 : this.quietTicks + 1
    if (!this.isWanted || bytes >= BRISK_BYTES || this.quietTicks >= QUIET_TICKS) return this.hurry()
    if (++this.ticks >= WARM_UP_TICKS && bytes > 0) this.setPacing(true)
    this.timer.schedule(this.onTick)
  }
}
