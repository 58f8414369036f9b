import { someOf } from '@shared/text'
import type { FileBuffer } from './buffer'

const NAMED = 3

/** Saves files that no editor need be showing. One that cannot be saved holds up no other, and is then named. */
export async function saveEach(
  paths: string[],
  bufferAt: (path: string) => FileBuffer,
  onSaved?: (path: string) => void,
): Promise<void> {
  const contested: string[] = []
  const failures: unknown[] = []
  for (const path of paths) {
    const buffer = bufferAt(path)
    try {
      // Its edits may be another window's, or from before a restart.
      await buffer.refresh()
      if (buffer.state.readProblem) throw new Error(buffer.state.readProblem)
      if (await buffer.save()) onSaved?.(path)
      else contested.push(path)
    } catch (error) {
      failures.push(error)
    }
  }
  if (failures.length > 0) throw failures[0]
  if (contested.length > 0)
    throw new Error(
      `${someOf(contested, NAMED)} changed while you were editing. Open ${contested.length > 1 ? 'each' : 'it'} to choose what to keep.`,
    )
}
