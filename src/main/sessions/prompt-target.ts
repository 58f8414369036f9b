/** A running session, as the prompt queue sees it. */
export interface PromptTarget {
  /** Why this prompt has to wait, if it does. */
  obstacle(text: string): Promise<string | undefined>
  /** Hands a prompt over. `unseen` is the best that an agent which reports nothing can give. */
  deliver(text: string): Promise<'confirmed' | 'unconfirmed' | 'unseen'>
  /** Calls back when an obstacle may have gone. */
  onChange(listener: () => void): () => void
  /** Calls back if the agent starts on the last prompt after all. */
  onLateStart?(listener: () => void): void
}
