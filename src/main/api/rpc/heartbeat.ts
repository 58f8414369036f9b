import type { Connection } from './connection'

/** Counted in beats and not in time, so that waking from sleep drops nobody. */
const MOST_MISSED_BEATS = 2

/** Pings a peer, and closes its connection once it has stayed silent. Returns what to call whenever it is heard. */
export function keepHeartbeat(connection: Connection, seconds: number): () => void {
  let missed = 0
  let beats = 0
  if (seconds > 0) {
    const timer = setInterval(() => {
      if (missed++ >= MOST_MISSED_BEATS) connection.close()
      else connection.send({ jsonrpc: '2.0', id: `heartbeat-${++beats}`, method: 'system.ping', params: {} })
    }, seconds * 1000).unref()
    connection.closed.on(() => clearInterval(timer))
  }
  return () => void (missed = 0)
}
