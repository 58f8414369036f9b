import { KiB } from '@shared/limits'
import { Beat } from './beat'

/** This is how much later a status can show for it. */
const BEAT_MS = 36
/** A program that writes more than this in one beat could fill the kernel's buffer, and be slowed. */
const BRISK_BYTES = 16 * KiB
/** A spinner turns faster than this. */
const QUIET_BEATS = 5
/** A program is often woken by its own echo or by an answer, and what follows should not wait. */
const WARM_UP_BEATS = 8

const shared = new Beat(BEAT_MS)

export interface Source {
  /** Whether output is handed over as it comes. */
  listen(isOn: boolean): void
  /** Hands over what has come, up to about `most` bytes. False once the source has failed or ended. */
  fetch(most: number): boolean
}

/** Reads a program that keeps redrawing out of sight on a shared beat, instead of waking for each of its writes. */
export class Pacer {
  isPacing = false
  private isWanted = false
  private bytes = 0
  private beats = 0
  private quietBeats = 0

  constructor(
    private readonly source: Source,
    private readonly beat: Pick<Beat, 'next'> = shared,
  ) {}

  setWanted(isWanted: boolean): void {
    this.isWanted = isWanted
    if (!isWanted) this.hurry()
  }

  /** To be told of all output. */
  count(bytes: number): void {
    if (!this.isWanted) return
    this.bytes += bytes
    this.beat.next(this.onBeat)
  }

  catchUp(): void {
    if (this.isPacing && !this.source.fetch(BRISK_BYTES)) this.hurry()
  }

  /** Goes back to reading at once. */
  hurry(): void {
    this.beats = 0
    this.setPacing(false)
  }

  private setPacing(isPacing: boolean): void {
    if (isPacing === this.isPacing) return
    this.isPacing = isPacing
    this.source.listen(!isPacing)
  }

  private readonly onBeat = (): void => {
    this.catchUp()
    const { bytes } = this
    this.bytes = 0
    this.quietBeats = bytes > 0 ? 0 : this.quietBeats + 1
    if (!this.isWanted || bytes >= BRISK_BYTES || this.quietBeats >= QUIET_BEATS) return this.hurry()
    if (++this.beats >= WARM_UP_BEATS && bytes > 0) this.setPacing(true)
    this.beat.next(this.onBeat)
  }
}
