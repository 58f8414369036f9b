import { useEffect, useState } from 'react'
import { onWindowFocus } from './window-focus'

/** About the time that it takes to notice that the screen has changed. */
const SEEN_AFTER_MS = 500

/**
 * Whether what has just appeared has been in view long enough for a key or a click to be meant for it.
 * `startAgain` is for one that came too early, so that no burst of them outlasts the wait.
 */
export function useSeen(): { isSeen: boolean; startAgain: () => void } {
  const [round, setRound] = useState(0)
  const [seenRound, setSeenRound] = useState<number>()
  useEffect(() => {
    let timer: number | undefined
    // A hidden window draws no frame, so its wait never starts.
    const frame = requestAnimationFrame(() => (timer = window.setTimeout(setSeenRound, SEEN_AFTER_MS, round)))
    const unsubscribe = onWindowFocus(() => setRound(round + 1))
    return () => {
      cancelAnimationFrame(frame)
      clearTimeout(timer)
      unsubscribe()
    }
  }, [round])
  return { isSeen: seenRound === round, startAgain: () => setRound((count) => count + 1) }
}
