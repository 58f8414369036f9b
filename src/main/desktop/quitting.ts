import type { MessageBoxOptions } from 'electron'
import { Emitter } from '@shared/emitter'
import { plural } from '@shared/text'
import { CALL_OFF_QUIT } from '@shared/windows'
import { labelOf, wouldBeCutOff } from './entries'
import type { Entry } from './entries'

const MOST_NAMED = 5
/** One piece of work can hand over to the next, as a turn does to a queued prompt. */
const REST_MS = 1000

const QUIT = 'Quit'
const QUIT_AT_REST = 'Quit When All Are at Rest'

export interface QuitServices {
  /** What would stop with the app. */
  entries: () => Entry[]
  /** Resolves to the index of the button that was pressed. */
  ask: (question: MessageBoxOptions) => Promise<number>
  shutDown(): void
}

/** A way to get Muster out of sight with its agents running. */
export interface Alternative {
  label: string
  choose: () => void
}

const lineFor = (entry: Entry): string =>
  entry.reviewer ? `${labelOf(entry)} (its review would have to be asked for again)` : labelOf(entry)

const QUIT_PAUSES =
  'Quitting pauses the backlog until you start Muster again. For it to go on, turn on “Keep agents running when Muster quits” in Settings, Desktop.'
const STOP_PAUSES = 'The backlog is paused until you resume it.'

/** `ofBacklog` is said only if tasks are queued. */
function question(
  message: string,
  entries: Entry[],
  [outcome, ofBacklog]: [string, string],
  buttons: string[],
): MessageBoxOptions {
  const atWork = entries.filter(({ isDue }) => !isDue)
  const queued = entries.length - atWork.length
  const unnamed = atWork.length - MOST_NAMED
  const names = [...atWork.slice(0, MOST_NAMED).map(lineFor), ...(unnamed > 0 ? [`and ${unnamed} more`] : [])]
  if (queued > 0) names.push(`${plural(queued, 'task')} queued`)
  return {
    type: 'question',
    title: 'Muster',
    message,
    detail: `${names.join('\n')}\n\n${outcome} Files and conversations are kept.${queued > 0 ? `\n\n${ofBacklog}` : ''}`,
    buttons,
    defaultId: 1,
    cancelId: 1,
    noLink: true,
  }
}

/** Asks first if work would be cut off. */
export async function mayStopEverything({ entries, ask }: Omit<QuitServices, 'shutDown'>): Promise<boolean> {
  const atWork = entries().filter(wouldBeCutOff)
  if (atWork.length === 0) return true
  const outcome = 'Agents, set-ups and landings stay stopped until you continue them.'
  return (
    (await ask(
      question('Stop the work in progress?', atWork, [outcome, STOP_PAUSES], ['Stop Everything', 'Cancel']),
    )) === 0
  )
}

/** Decides whether a quit goes ahead, and when. */
export class Quitting {
  hasBegun = false
  /** The app quits once nothing would be cut off. */
  isWaiting = false
  readonly waitingChanged = new Emitter()
  private asking: AbortController | undefined
  private resting: NodeJS.Timeout | undefined

  constructor(private readonly services: QuitServices) {}

  /** For a signal or a system shutdown, which must never wait for an answer. */
  now(): void {
    if (this.hasBegun) return
    this.hasBegun = true
    this.asking?.abort()
    this.services.shutDown()
  }

  /** Asks first if work would be cut off. */
  async request(findAlternative?: () => Promise<Alternative | undefined>): Promise<void> {
    if (this.asking || this.hasBegun) return
    if (this.atWork().length === 0) return this.now()
    this.asking = new AbortController()
    try {
      await this.askUser(await findAlternative?.(), this.asking.signal)
    } finally {
      this.asking = undefined
    }
  }

  callOff(): void {
    this.setWaiting(false)
  }

  /** Call it whenever the entries may have changed. */
  reconsider(): void {
    if (this.isWaiting && this.atWork().length === 0) {
      this.resting ??= setTimeout(() => this.now(), REST_MS)
      return
    }
    clearTimeout(this.resting)
    this.resting = undefined
  }

  private atWork(): Entry[] {
    return this.services.entries().filter(wouldBeCutOff)
  }

  private async askUser(alternative: Alternative | undefined, signal: AbortSignal): Promise<void> {
    if (signal.aborted) return
    const atWork = this.atWork()
    if (atWork.length === 0) return this.now()
    const buttons = [QUIT, 'Cancel', this.isWaiting ? CALL_OFF_QUIT : QUIT_AT_REST]
    const defaultId = alternative ? buttons.push(alternative.label) - 1 : 1
    const outcome =
      'An agent that is cut off offers Continue at the next start, and a landing goes on by itself then.'
    const asked = question('Quit and cut off the work in progress?', atWork, [outcome, QUIT_PAUSES], buttons)
    const answer = buttons[await this.services.ask({ ...asked, defaultId, signal })]
    if (answer === QUIT) this.now()
    else if (answer === QUIT_AT_REST) this.setWaiting(true)
    else if (answer === CALL_OFF_QUIT) this.callOff()
    else if (alternative && answer === alternative.label) {
      this.callOff()
      alternative.choose()
    }
  }

  private setWaiting(isWaiting: boolean): void {
    if (isWaiting === this.isWaiting) return
    this.isWaiting = isWaiting
    this.reconsider()
    this.waitingChanged.emit()
  }
}
