import { once } from 'node:events'
import { createServer } from 'node:net'
import type { AddressInfo } from 'node:net'
import { setTimeout as delay } from 'node:timers/promises'
import { z } from 'zod'
import type { Unsubscribe } from '@shared/emitter'
import { LIMITS } from '@shared/limits'
import { LineSplitter } from '../../processes/lines'
import type { Ask } from '../asking'
import { readingFrom } from '../signals'
import type { AgentSignal } from '../signals'
import { OpenCodeEvents } from './events'
import { getJson, open } from './http'
import type { Server } from './http'
import { OpenCodeRequests } from './requests'

const RETRY_MS = 200
const LONGEST_RETRY_MS = 2000
/** A request that arrives while the server is starting may never be answered. */
const CONNECT_TIMEOUT_MS = 2000

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address() as AddressInfo
  await once(server.close(), 'close')
  return port
}

/** What happened before the stream was open, in the form of its events. */
async function missedEvents(server: Server): Promise<object[]> {
  const pending = z.array(z.looseObject({}))
  const [statuses, permissions, questions] = await Promise.all([
    getJson(server, '/session/status', z.record(z.string(), z.unknown())),
    getJson(server, '/permission', pending),
    getJson(server, '/question', pending),
  ])
  // A request that was aborted stays listed.
  const isLive = ({ sessionID }: Record<string, unknown>): boolean => String(sessionID) in statuses
  return [
    ...Object.entries(statuses).map(([sessionID, status]) => ({
      type: 'session.status',
      properties: { sessionID, status },
    })),
    ...permissions.filter(isLive).map((properties) => ({ type: 'permission.asked', properties })),
    ...questions.filter(isLive).map((properties) => ({ type: 'question.asked', properties })),
  ]
}

async function readStream(server: Server, report: (signal: AgentSignal) => void, ask: Ask): Promise<void> {
  const attempt = new AbortController()
  const timer = setTimeout(() => attempt.abort(), CONNECT_TIMEOUT_MS)
  const stream = await open(
    { ...server, signal: AbortSignal.any([server.signal, attempt.signal]) },
    '/event',
  ).finally(() => clearTimeout(timer))
  const events = new OpenCodeEvents()
  const requests = new OpenCodeRequests(server, ask)
  function read(event: unknown): void {
    events.read(event).forEach(report)
    requests.read(event)
  }
  try {
    for (const event of await missedEvents(server)) read(event)
    const lines = new LineSplitter(LIMITS.messageBytes, (line) => {
      if (line.startsWith('data:')) read(JSON.parse(line.slice('data:'.length)))
    })
    for await (const chunk of stream as AsyncIterable<Buffer>) lines.push(chunk)
  } finally {
    requests.close()
    stream.destroy()
  }
}

/** Follows the server inside an OpenCode 1 pane. While it cannot be reached, it says nothing. */
export function followServer(
  url: string,
  password: string,
  report: (signal: AgentSignal) => void,
  ask: Ask,
): Unsubscribe {
  const stop = new AbortController()
  void (async () => {
    for (let tries = 0; !stop.signal.aborted; tries++) {
      await readStream({ url, password, signal: stop.signal }, report, ask).catch(() => undefined)
      report(readingFrom('protocol', null))
      await delay(tries < 100 ? RETRY_MS : LONGEST_RETRY_MS, undefined, { ref: false })
    }
  })()
  return () => stop.abort()
}
