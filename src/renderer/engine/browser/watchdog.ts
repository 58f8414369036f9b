const BEAT_MS = 10_000
/** A phone that wakes often holds a socket that died in its sleep, and its user is waiting. */
const AFTER_WAKING_MS = 3000

interface Watched {
  ping: () => void
  /** The bytes that have not left yet. */
  backlog: () => number
  onSilent: () => void
}

/** Notices a link that has gone silent, until `signal` aborts. Returns what to call whenever it is heard. */
export function watchLink({ ping, backlog, onSilent }: Watched, signal: AbortSignal): () => void {
  let standing: 'heard' | 'quiet' | 'asked' = 'quiet'
  let unsent = 0
  let timer = window.setTimeout(beat, BEAT_MS)

  function beat(waitMs = BEAT_MS): void {
    clearTimeout(timer)
    // A ping waits behind a large upload, whose progress is a sign of life too.
    const isUploading = backlog() > 0 && backlog() < unsent
    if (standing === 'asked' && !isUploading) return onSilent()
    if (standing === 'quiet') ping()
    standing = standing === 'heard' ? 'quiet' : 'asked'
    unsent = backlog()
    timer = window.setTimeout(beat, waitMs)
  }

  function wake(): void {
    if (document.hidden) return
    standing = 'quiet'
    beat(AFTER_WAKING_MS)
  }
  document.addEventListener('visibilitychange', wake, { signal })
  window.addEventListener('online', wake, { signal })
  signal.addEventListener('abort', () => clearTimeout(timer))
  return () => void (standing = 'heard')
}
