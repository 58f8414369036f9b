import { PAIRING_PATH, SOCKET_PATH, SOCKET_PROTOCOL, TOKEN_KEY } from '@shared/web'
import type { Wire, WireEvents } from '../wire'
import { decodeFrame, encodeFrame } from './frames'
import { watchLink } from './watchdog'

const PING = JSON.stringify({ jsonrpc: '2.0', id: 'watchdog', method: 'system.ping', params: {} })
const REFUSALS = [401, 429]
const ASKING_MS = 5000

/** It never settles, since the page is on its way out. */
const goToPairing = (): Promise<never> => new Promise(() => location.replace(PAIRING_PATH))

/** A browser does not say why a WebSocket failed, so a plain request has to ask. */
async function isRefused(token: string): Promise<boolean> {
  const answer = await fetch('/', {
    headers: { authorization: `Bearer ${token}` },
    credentials: 'omit',
    signal: AbortSignal.timeout(ASKING_MS),
  }).catch(() => undefined)
  return REFUSALS.includes(answer?.status ?? 0)
}

function connect(token: string, { receive, closed }: WireEvents): Promise<Wire | undefined> {
  const socket = new WebSocket(location.origin.replace('http', 'ws') + SOCKET_PATH, [SOCKET_PROTOCOL, token])
  const ending = new AbortController()
  const { signal } = ending
  const close = (): void => ending.abort()
  function send(frame: string): void {
    if (socket.readyState === WebSocket.OPEN) socket.send(frame)
  }
  const heard = watchLink(
    { ping: () => send(PING), backlog: () => socket.bufferedAmount, onSilent: close },
    signal,
  )

  function onMessage({ data }: MessageEvent<string>): void {
    heard()
    receive(decodeFrame(data))
  }
  socket.addEventListener('message', onMessage, { signal })
  socket.addEventListener('close', close)
  return new Promise((resolve) => {
    // A dead socket takes minutes to report its close, and nothing waits for that.
    signal.addEventListener('abort', () => {
      socket.close()
      resolve(undefined)
    })
    socket.addEventListener('open', () => {
      signal.addEventListener('abort', closed)
      resolve({ send: (message) => send(encodeFrame(message)), close })
    })
  })
}

export async function openSocket(events: WireEvents): Promise<Wire> {
  const token = localStorage.getItem(TOKEN_KEY)
  if (!token) return goToPairing()
  const wire = await connect(token, events)
  if (wire) return wire
  if (await isRefused(token)) return goToPairing()
  throw new Error('Muster cannot be reached.')
}
