import type { Need } from '@shared/stage'

/** What the user tried on a task, or the fault that hit it. */
export type Happening =
  | 'start'
  | 'edit'
  | 'prompt'
  | 'key'
  | 'stop'
  | 'resume'
  | 'remove'
  | 'land'
  | 'continue'
  | 'dismiss'
  | 'archive'
  | 'restore'
  | 'agent killed'
  | 'engine killed'
  | 'disk filled'

/** What the test itself knows of one task, to hold against what the engine says. */
export class Story {
  /** Since the last time that all was found well. */
  recent: Happening[] = ['start']
  /** How things stood then. `notes` counts what its agent had noted. */
  checked: {
    need?: Need
    sessionId?: string
    notes: number
    hadExited?: boolean
    hadQueue?: boolean
    trouble?: string
    work?: string
    wasEdited?: boolean
  } = { notes: 0 }
  /** Every prompt that was tried, and those that were acknowledged and must not be lost. */
  readonly prompts = { tried: [] as string[], kept: [] as string[] }
  /** Its work when its check last refused a landing, until the user gave that up. */
  refusedWork: string | undefined
  private readonly counts = new Map<Happening, number>()

  /** `firstPrompt` is absent for an agent in a terminal. */
  constructor(readonly firstPrompt?: string) {
    if (firstPrompt) this.prompts.tried.push(firstPrompt)
  }

  add(happening: Happening): void {
    this.recent.push(happening)
    this.counts.set(happening, this.times(happening) + 1)
  }

  times = (...any: Happening[]) => any.reduce((sum, one) => sum + (this.counts.get(one) ?? 0), 0)
  hadRecently = (...any: Happening[]) => any.some((one) => this.recent.includes(one))
}
