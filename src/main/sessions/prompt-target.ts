import type { Image } from '@shared/chat'
import type { Unsubscribe } from '@shared/emitter'

export interface Prompt {
  id: string
  text: string
  images: Image[]
}

/** `unseen` is the best that an agent which reports nothing can give. A prompt that is `kept` was not sent. */
export type Handover = 'confirmed' | 'unconfirmed' | 'unseen' | { kept: 'queued' | 'paused'; why: string }

/** A running session, as the prompt queue sees it. */
export interface PromptTarget {
  /** It stores a prompt itself before `deliver` returns. */
  keepsPrompts?: boolean
  /** Why this prompt has to wait, if it does. An answer that comes at once lets the turn lock be taken at once. */
  obstacle(text: string): string | undefined | Promise<string | undefined>
  /** `onSlow` is called when the turn's preparation is taking a while. */
  deliver(prompt: Prompt, onSlow: () => void): Promise<Handover>
  /** Adds a prompt to the running turn, and says whether that could be done. */
  steer?(prompt: Prompt): Promise<boolean>
  /** Calls back when an obstacle may have gone. */
  onChange(listener: () => void): Unsubscribe
  /** Calls back if the agent starts on the last prompt after all. */
  onLateStart?(listener: () => void): void
}

export const WAITS_FOR = {
  starting: 'Waits for the agent to start',
  busy: 'Waits for this turn to end',
  waiting: 'Waits for your answer to the agent',
  stopping: 'Waits for the session to be resumed',
  exited: 'Waits for the session to be resumed',
}

/** Obstacles that do not go by themselves. */
export const WAITS_FOR_USER = {
  draft: 'Waits until you send or clear what you have typed',
  pastes: 'Waits for the program to accept pasted text',
  agent: 'Waits for an agent to run in this shell',
}

export const needsUser = (obstacle = ''): boolean => Object.values(WAITS_FOR_USER).includes(obstacle)
