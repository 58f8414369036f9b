import { MusterError } from '@shared/errors'

/** An action that the user agrees to after seeing what it puts at stake. */
export interface Question<Stakes> {
  inspect: () => Promise<Stakes>
  /** Differs whenever the list does. */
  signatureOf: (stakes: Stakes) => string
  /** Whether the list names anything that would be lost. */
  losesAnything: (stakes: Stakes) => boolean
  act: (stakes: Stakes) => Promise<unknown>
}

/** Acts on the list that was shown. If the engine refuses because that has changed, gives the new one instead. */
export async function actOrAskAgain<Stakes>(
  { inspect, signatureOf, act }: Omit<Question<Stakes>, 'losesAnything'>,
  shown: Stakes,
): Promise<Stakes | undefined> {
  try {
    await act(shown)
    return undefined
  } catch (error) {
    if (!(error instanceof MusterError) || error.kind !== 'conflict') throw error
    const present = await inspect().catch(() => shown)
    // It was refused for another reason, such as a locked worktree.
    if (signatureOf(present) === signatureOf(shown)) throw error
    return present
  }
}
