import type { MessageBoxOptions } from 'electron'
import { plural } from '@shared/text'
import { mayBeMidTurn } from './roster'
import type { Member } from './roster'
import { labelOf } from './tray-template'

const MOST_NAMED = 5

export interface QuitServices {
  members: () => Member[]
  /** Resolves to the index of the button that was pressed. */
  ask: (question: MessageBoxOptions) => Promise<number>
  shutDown(): void
}

function question(
  verb: string,
  agents: Member[],
  buttons: string[],
  signal?: AbortSignal,
): MessageBoxOptions {
  const unnamed = agents.length - MOST_NAMED
  const names = [...agents.slice(0, MOST_NAMED).map(labelOf), ...(unnamed > 0 ? [`and ${unnamed} more`] : [])]
  return {
    type: 'question',
    title: 'Muster',
    message: `${verb} ${plural(agents.length, 'agent')}?`,
    detail: `${names.join('\n')}\n\nWork in progress is cut off. Files and conversations are kept.`,
    buttons,
    defaultId: buttons.length - 1,
    cancelId: 1,
    noLink: true,
    signal,
  }
}

/** Asks first if work would be cut off. */
export async function mayStopEverything({ members, ask }: Omit<QuitServices, 'shutDown'>): Promise<boolean> {
  const agents = members().filter(mayBeMidTurn)
  return agents.length === 0 || (await ask(question('Stop', agents, ['Stop Everything', 'Cancel']))) === 0
}

/** Decides whether a quit goes ahead. */
export class Quitting {
  hasBegun = false
  private asking: AbortController | undefined

  constructor(private readonly services: QuitServices) {}

  /** For a signal or a system shutdown, which must never wait for an answer. */
  now(): void {
    if (this.hasBegun) return
    this.hasBegun = true
    this.asking?.abort()
    this.services.shutDown()
  }

  /** Asks first if work would be cut off. With `minimise`, that is offered as a way to keep it going. */
  async request(minimise?: () => void): Promise<void> {
    if (this.asking || this.hasBegun) return
    const agents = this.services.members().filter(mayBeMidTurn)
    if (agents.length === 0) return this.now()
    const buttons = ['Quit', 'Cancel', ...(minimise ? ['Minimise Instead'] : [])]
    this.asking = new AbortController()
    try {
      const answer = await this.services.ask(question('Quit and stop', agents, buttons, this.asking.signal))
      if (answer === 0) this.now()
      if (answer === 2) minimise?.()
    } finally {
      this.asking = undefined
    }
  }
}
