import { useLayoutEffect, useRef } from 'react'
import type { RefObject } from 'react'
import type { FileActions } from './store'

/** The diffs on screen, with the one that last had the keyboard at the end. */
const targets = new Set<RefObject<FileActions | undefined>>()

/** What the commands for a file under review do just now. */
export const fileActions = (): FileActions | undefined =>
  [...targets].findLast(({ current }) => current)?.current

/** Returns what to call when that diff gets the keyboard. */
export function useCommandTarget(actions: FileActions | undefined): () => void {
  const own = useRef(actions)
  useLayoutEffect(() => void (own.current = actions))
  useLayoutEffect(() => {
    targets.add(own)
    return () => void targets.delete(own)
  }, [])
  return () => {
    if (targets.delete(own)) targets.add(own)
  }
}
